/* The least that makes Lua's library a program: `main SCRIPT` runs a file, and `main -e CHUNK` a
 * string. It knows nothing of Roost, and links as well with the system's linker. */
#include <lua5.4/lauxlib.h>
#include <lua5.4/lualib.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    bool is_chunk = argc == 3 && strcmp(argv[1], "-e") == 0;
    if (argc != 2 && !is_chunk) {
        fputs("Arguments: SCRIPT, or -e CHUNK\n", stderr);
        return EXIT_FAILURE;
    }
    lua_State *lua = luaL_newstate();
    if (lua == NULL) {
        fputs("lua: out of memory\n", stderr);
        return EXIT_FAILURE;
    }
    luaL_openlibs(lua);
    bool failed = is_chunk ? luaL_dostring(lua, argv[2]) : luaL_dofile(lua, argv[1]);
    if (failed) {
        fprintf(stderr, "lua: %s\n", luaL_tolstring(lua, -1, NULL));
    }
    lua_close(lua);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
