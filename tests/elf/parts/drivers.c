/* Give Lua and SQLite a text to run, and return the number that comes of it, or -1. */

#ifdef PART_LUA_DRIVER
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

lua_State *script_open(void)
{
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    return lua;
}

long script_run(lua_State *lua, const char *text)
{
    const long result = luaL_dostring(lua, text) ? -1 : (long)lua_tointeger(lua, -1);
    lua_settop(lua, 0);
    return result;
}
#endif

#ifdef PART_SQLITE_DRIVER
#include <sqlite3.h>
#include <stdlib.h>

sqlite3 *query_open(void)
{
    sqlite3 *database = NULL;
    sqlite3_open(":memory:", &database);
    return database;
}

static int keep_number(void *result, int count, char **values, char **names)
{
    (void)names;
    *(long *)result = strtol(values[count - 1], NULL, 10);
    return 0;
}

long query_run(sqlite3 *database, const char *text)
{
    long result = -1;
    return sqlite3_exec(database, text, keep_number, &result, NULL) == SQLITE_OK ? result : -1;
}
#endif
