-- Reaches each of Lua's standard libraries, and prints only what is the same in every run. Standard
-- input must hold a number and then some text.

---@param depth integer
---@return table
local function tree(depth)
    return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)}
end

---@param node table
---@return integer
local function count(node)
    return node[1] and 1 + count(node[1]) + count(node[2]) or 1
end

for _, mode in ipairs({"generational", "incremental"}) do
    collectgarbage(mode)
    print(mode, count(tree(13)))
end

math.randomseed(42)
local numbers = {}
for index = 1, 500 do
    numbers[index] = math.random(1000)
end
table.sort(numbers)
print(table.concat(numbers, ",", 1, 8), table.unpack(table.move(numbers, 498, 500, 1, {})))
print(7 // 2, -7 % 3, 2 ^ 0.5, 1 << 62, math.maxinteger + 1, math.log(8, 2), math.sin(1))

print(("%5.2f %q %x %-6s|"):format(math.pi, "a\nb", 255, "owl"))
print(("swift owl heron"):gsub("(%w)(%w*)", function(first, rest) return first:upper() .. rest end))
print(string.unpack("<i4dz", string.pack("<i4dz", -5, 1.5, "wren")))
print(utf8.char(233, 8364), utf8.len("\u{e9}\u{20ac}"), os.date("!%Y-%m-%d", 86400 * 365))

local vector = setmetatable({}, {
    __index = function(_, key) return key .. "!" end,
    __add = function(_, number) return number + 1 end,
    __close = function() print("closed") end,
})
do
    local closing <close> = vector
    print(closing.rook, closing + 41)
end

local squares = coroutine.wrap(function(number)
    while true do
        number = select(2, pcall(coroutine.yield, number * number))
    end
end)
print(squares(3), squares(12))

print(load(string.dump(load("return 6 * ...")), "dumped", "b")(7))
print(load("return +", "=syntax"))
print(pcall(load("local absent; return absent.field", "=index")))
print(pcall(load("local function deeper() return 1 + deeper() end deeper()", "=overflow")))
print(pcall(string.rep))
print(debug.getinfo(count, "u").nparams, package.searchpath("absent", "?.none"))

local file = io.tmpfile()
file:write("kestrel\n", 12.5):seek("set")
print(file:read("l", "n"))
file:close()
print(io.read("n", "l"))
io.stderr:write("to standard error\n")

Survivor = setmetatable({}, {__gc = function() print("finalised") end})
print("finished")
