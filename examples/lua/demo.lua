-- What `make demo` runs. Each part calls into a part of Lua's library that has not run before, and
-- Roost installs that code as it is reached.

print(_VERSION .. ", as the system compiled it, is running out of Roost's code heap.")

---@param limit integer
---@return fun(): integer?
local function primes_up_to(limit)
    return coroutine.wrap(function()
        local composite = {}
        for number = 2, limit do
            if not composite[number] then
                coroutine.yield(number)
                for multiple = number * number, limit, number do
                    composite[multiple] = true
                end
            end
        end
    end)
end

local primes = {}
for prime in primes_up_to(100000) do
    primes[#primes + 1] = prime
end
print(("Coroutines: %d primes below 100000, the last %d"):format(#primes, primes[#primes]))

local words = {}
for word in ("swift owl heron wren kestrel"):gmatch("%a+") do
    words[#words + 1] = word
end
table.sort(words)
print("Patterns and sorting: " .. table.concat(words, ", "))

local _, problem = pcall(error, "caught by longjmp")
print("Errors: " .. problem)

print("One address for each function: pairs({}) == next is " .. tostring(pairs({}) == next))
print("\nRoost's counters:")
