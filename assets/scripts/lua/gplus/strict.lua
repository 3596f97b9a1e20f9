-- Makes it an error to read a global that was never set, or to make a new one from inside a function.
local known = {}

local function caller_is(kind)
    local caller = debug.getinfo(3, "S")
    return caller == nil or caller.what == kind or caller.what == "C"
end

setmetatable(_G, {
    __newindex = function(globals, name, value)
        if not known[name] and not caller_is("main") then
            error("the global '" .. tostring(name) .. "' is set without having been declared", 2)
        end
        known[name] = true
        rawset(globals, name, value)
    end,
    __index = function(_, name)
        if not known[name] and not caller_is("C") then
            error("the global '" .. tostring(name) .. "' hasn't been declared", 2)
        end
    end,
})
