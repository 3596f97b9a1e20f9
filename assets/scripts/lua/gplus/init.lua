-- Helpers for scripts, under the names that Golly's scripts use.
local g = golly()

local gp = {
    inside = 0, outside = 1,
    left_right = 0, top_bottom = 1, up_down = 1,
    clockwise = 0, anticlockwise = 1,

    draw = "Draw", pick = "Pick", select = "Select", move = "Move", zoomin = "Zoom In", zoomout = "Zoom Out",

    -- The eight turns of a square, each as axx, axy, ayx and ayy.
    identity = { 1, 0, 0, 1 },
    flip = { -1, 0, 0, -1 },
    flip_x = { -1, 0, 0, 1 },
    flip_y = { 1, 0, 0, -1 },
    swap_xy = { 0, 1, 1, 0 },
    swap_xy_flip = { 0, -1, -1, 0 },
    rcw = { 0, -1, 1, 0 },
    rccw = { 0, 1, -1, 0 },
}

-- Rounds toward zero.
function gp.int(number)
    return number < 0 and math.ceil(number) or math.floor(number)
end

-- Rounds a half away from zero.
function gp.round(number)
    return gp.int(number < 0 and number - 0.5 or number + 0.5)
end

local function extreme(numbers, choose)
    local best = numbers[1]
    for at = 2, #numbers do best = choose(best, numbers[at]) end
    return best
end

function gp.min(numbers) return extreme(numbers, math.min) end

function gp.max(numbers) return extreme(numbers, math.max) end

function gp.equal(first, second)
    if #first ~= #second then return false end
    for at = 1, #first do
        if first[at] ~= second[at] then return false end
    end
    return true
end

-- Commas are allowed between the digits.
function gp.validint(text)
    return text:gsub(",", ""):find("^[+-]?%d+$") ~= nil
end

-- The parts between separators, as several values. An empty last part is left out.
function gp.split(text, separator)
    separator = separator or " "
    if separator == "" then error("the separator is empty", 2) end
    if text == "" then return text end
    local parts, start = {}, 1
    while start <= #text do
        local found = text:find(separator, start, true) or #text + 1
        parts[#parts + 1] = text:sub(start, found - 1)
        start = found + #separator
    end
    return table.unpack(parts)
end

function gp.getposint()
    local x, y = g.getpos()
    return tonumber(x), tonumber(y)
end

function gp.setposint(x, y)
    g.setpos(tostring(gp.int(x)), tostring(gp.int(y)))
end

function gp.drawline(x1, y1, x2, y2, state)
    local steps = math.max(math.abs(x2 - x1), math.abs(y2 - y1), 1)
    for step = 0, steps do
        g.setcell(x1 + gp.round((x2 - x1) * step / steps), y1 + gp.round((y2 - y1) * step / steps), state or 1)
    end
    g.update()
end

-- Left, top, right and bottom.
function gp.getedges(rect)
    return rect[1], rect[2], rect[1] + rect[3] - 1, rect[2] + rect[4] - 1
end

function gp.rect(numbers)
    if numbers == nil or #numbers == 0 then return { empty = true } end
    if #numbers ~= 4 then error("a rectangle is {} or {x, y, width, height}", 2) end
    local x, y, width, height = table.unpack(numbers)
    if width <= 0 or height <= 0 then error("a rectangle's width and height must be at least 1", 2) end
    local rect = { empty = false, x = x, y = y, width = width, height = height, wd = width, ht = height }
    rect.left, rect.top, rect.right, rect.bottom = gp.getedges(numbers)
    function rect.visible() return g.visrect { rect.x, rect.y, rect.wd, rect.ht } end
    return rect
end

-- The bounds of a cell array or a pattern.
function gp.getminbox(cells)
    cells = rawget(cells, "array") or cells
    local stride = 2 + #cells % 2
    if #cells < stride then return gp.rect {} end
    local left, top, right, bottom = cells[1], cells[2], cells[1], cells[2]
    for at = 1, #cells - stride + 1, stride do
        left, right = math.min(left, cells[at]), math.max(right, cells[at])
        top, bottom = math.min(top, cells[at + 1]), math.max(bottom, cells[at + 1])
    end
    return gp.rect { left, top, right - left + 1, bottom - top + 1 }
end

-- The transformation that does `first` and then `second`. Each is {x, y, turn}.
function gp.compose(first, second)
    local x, y, a = table.unpack(first)
    local dx, dy, b = table.unpack(second)
    local turn = {
        b[1] * a[1] + b[2] * a[3], b[1] * a[2] + b[2] * a[4],
        b[3] * a[1] + b[4] * a[3], b[3] * a[2] + b[4] * a[4],
    }
    return { dx + b[1] * x + b[2] * y, dy + b[3] * x + b[4] * y, turn }
end

local function placing(x, y, turn)
    local axx, axy, ayx, ayy = table.unpack(turn or gp.identity)
    return x or 0, y or 0, axx, axy, ayx, ayy
end

local Pattern = {}

local function wrapping(cells)
    return setmetatable({ array = cells }, Pattern)
end

-- These take their pattern as an argument.
local functions = {}

function functions.add(self, other) return wrapping(g.join(self.array, other.array)) end

function functions.evolve(self, generations) return wrapping(g.evolve(self.array, generations)) end

-- These are called with a dot, so each is made for its pattern when it is asked for.
local methods = {}

function methods.t(self, x, y, turn)
    if type(x) == "table" then x, y, turn = table.unpack(x) end
    return wrapping(g.transform(self.array, placing(x, y, turn)))
end

function methods.put(self, x, y, turn, mode)
    local x0, y0, axx, axy, ayx, ayy = placing(x, y, turn)
    g.putcells(self.array, x0, y0, axx, axy, ayx, ayy, mode)
end

function methods.save(self, path) g.store(self.array, path) end

function methods.display(self, title, ...)
    g.new(title or "untitled")
    self.put(...)
    g.fit()
end

Pattern.__add = functions.add

-- pattern[n] is the pattern n generations later.
function Pattern:__index(key)
    if type(key) == "number" then return functions.evolve(self, key) end
    local method = methods[key]
    return method and function(...) return method(self, ...) end or functions[key]
end

-- From a cell array, another pattern, or text. Only text is moved and turned.
function gp.pattern(source, x, y, turn)
    source = source or {}
    if type(source) == "string" then return wrapping(g.parse(source, placing(x, y, turn))) end
    if type(source) ~= "table" then error("a pattern is made from a cell array, a pattern or a string", 2) end
    return wrapping(g.join({}, rawget(source, "array") or source))
end

-- For xpcall, so that an error comes with its traceback.
function gp.trace(problem)
    if type(problem) ~= "string" or problem:find("GOLLY: ABORT SCRIPT", 1, true) then return problem end
    return debug.traceback(problem .. "\n", 2)
end

local started, saved, order = {}, {}, {}

function gp.timerstart(name)
    if not started[name] then order[#order + 1] = name end
    started[name] = g.millisecs()
end

function gp.timersave(name)
    saved[name] = started[name] and g.millisecs() - started[name]
    return gp.timervalue(name)
end

function gp.timervalue(name)
    return saved[name] or 0
end

function gp.timerresetall()
    started, saved, order = {}, {}, {}
end

function gp.timervalueall(decimals)
    local format, parts = "%s %." .. (decimals or 1) .. "fms", {}
    for at, name in ipairs(order) do parts[at] = format:format(name, gp.timervalue(name)) end
    gp.timerresetall()
    return table.concat(parts, " ")
end

return gp
