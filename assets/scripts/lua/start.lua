-- Sets up the globals that Golly's scripts expect, and runs one.
local g, vivify, host = ...

function golly()
    return g
end
package.loaded.vivify = vivify

-- Modules are looked for beside the script, and then in an installed Golly.
package.path = "?.lua;?/init.lua"
if host.golly then
    package.path = ("%s;%s/?.lua;%s/?/init.lua"):format(package.path, host.golly, host.golly)
end
package.cpath = ""

-- Our own modules come first. Another of the same name supplies whatever ours lacks.
local function completed(module, name)
    local other
    local function look_up(_, key)
        if other == nil then
            local path = package.searchpath(name, package.path)
            other = false
            other = path and dofile(path) or false
        end
        if other then return other[key] end
    end
    return setmetatable(module, { __index = look_up })
end

table.insert(package.searchers, 2, function(name)
    local path = name:gsub("%.", "/")
    local text = host.built_in(path .. ".lua") or host.built_in(path .. "/init.lua")
    if text and name:find("^gplus") then
        return function()
            local module = assert(load(text, "=" .. name))()
            return type(module) == "table" and completed(module, name) or module
        end
    end
    if name:find("^oplus") or name == "gplus.NewCA" then
        error(name .. " needs the overlay, which Vivify doesn't have", 3)
    end
    if name:find("^gplus") and not package.searchpath(name, package.path) then
        error(name .. " isn't built in. Install Golly, or put its folder gplus beside the script", 3)
    end
end)

local open = g.open
function g.open(path, ...)
    if type(path) == "string" and path:lower():find("%.lua$") then
        dofile(path)
        return
    end
    -- An error is to name the script's line, and not this one.
    local is_open, problem = pcall(open, path, ...)
    if not is_open then error(problem, 2) end
end

function os.exit(status)
    if status == false then status = 1 end
    host.quit(math.tointeger(status) or 0)
end

-- The hook is what lets Escape stop a loop, and each coroutine needs its own.
for _, name in ipairs { "create", "wrap" } do
    local make = coroutine[name]
    coroutine[name] = function(body)
        if type(body) ~= "function" then return make(body) end
        return make(function(...)
            host.watch()
            return body(...)
        end)
    end
end

function debug.sethook()
    error("debug.sethook isn't available, since Vivify needs the hook to stop a script", 2)
end

-- A value as it would be typed, cut short if it is long.
local function written(value, depth)
    if type(value) == "string" and depth > 0 then return ("%q"):format(value) end
    if type(value) ~= "table" or depth > 3 or getmetatable(value) then return tostring(value) end
    local items, fields = {}, {}
    for at = 1, math.min(#value, 200) do items[at] = written(value[at], depth + 1) end
    if #value > 200 then items[#items + 1] = "…" end
    for key, field in pairs(value) do
        if type(key) == "string" then fields[#fields + 1] = key .. " = " .. written(field, depth + 1) end
    end
    table.sort(fields)
    return "{" .. table.concat(table.move(fields, 1, #fields, #items + 1, items), ", ") .. "}"
end

-- A line from the console has the modules at hand, and its values are printed.
local function run_line()
    _G.g, _G.vivify, _G.gp = g, vivify, require "gplus"
    local chunk, problem = load("return " .. host.text, "=console")
    if not chunk then chunk, problem = load(host.text, "=console") end
    if not chunk then error(problem, 0) end
    local values = table.pack(chunk())
    for at = 1, values.n do values[at] = written(values[at], 0) end
    if values.n > 0 then print(table.concat(values, "  ")) end
end

local function with_traceback(problem)
    if type(problem) ~= "string" then problem = written(problem, 0) end
    if host.is_line or problem:find("stack traceback:", 1, true) then return problem end
    -- This file's calls are no part of the script.
    local traceback = debug.traceback("", 2):gsub("\n\tvivify:[^\n]*", ""):gsub("\n[^\n]*'xpcall'$", "")
    return problem .. traceback
end

local main, problem = run_line, nil
if not host.is_line then
    local text = host.text:gsub("^\xEF\xBB\xBF", ""):gsub("^#[^\n]*", "")
    main, problem = load(text, "@" .. host.name, "t")
end
if main then
    host.watch()
    local has_finished, cause = xpcall(main, with_traceback)
    if not has_finished then problem = cause end
end
if problem then error(problem, 0) end
