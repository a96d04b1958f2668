-- Tells by their timing which keys were meant for a dialog. Neovim does not say that a key is held.

local ENDS_A_SENTENCE = { "\r", "\n", "\27", "\3" }

-- `M.times` is the sidecar's table of milliseconds. No dialog opens before `initialize` has brought it.
local M, busy_at, unseen_until, is_prolonged = {}, -math.huge, 0, false
local last = { key = nil, at = 0, since_same = math.huge, unseen = false }

local function now() return vim.uv.hrtime() / 1e6 end

vim.on_key(function(key, typed)
  local at = now()
  local ran_command = key == "\r" and vim.fn.getcmdtype() == ":"
  busy_at = ran_command and -math.huge or at
  if typed == "" then return end
  last = {
    key = typed,
    at = at,
    since_same = typed == last.key and at - last.at or math.huge,
    unseen = at < unseen_until or is_prolonged and last.unseen and at - last.at < M.times.quiet,
  }
end)

--- The next key, left unread, if one comes in time. vim.on_key can't drop keys before Neovim 0.11.
local function peek(ms)
  local came = vim.wait(ms, function() return vim.fn.getcharstr(1) ~= "" end, 5, true)
  return came and vim.fn.getcharstr(1) or nil
end

function M.are_quiet() return now() >= busy_at + M.times.quiet end

--- A dialog has just appeared. Typing that starts before an `unexpected` one can be read was meant for something else.
--- One that the person `requested` is kept only from a double press of the key that did so.
function M.dialog_appeared(unexpected, requested)
  unseen_until = unexpected and now() + (requested and M.times.reaction or M.times.interruption) or 0
  is_prolonged, last.unseen, last.since_same = not requested, false, math.huge
end

--- Whether the key that just closed a dialog was meant for something else, or is held. Takes the rest of a held key.
function M.closed_by_accident()
  local key, held = last.key, last.since_same < M.times["repeat"]
  -- The first repeat comes after a pause, like a second press. Only the repeat after it gives it away.
  if last.since_same < M.times.holdDelay then
    while peek(M.times["repeat"]) == key do
      held = vim.fn.getcharstr(0) == key
    end
  end
  return held or last.unseen
end

--- Takes the keys that were meant for a withdrawn dialog, which would run as commands. Returns `text` with them.
function M.finish_sentence(text)
  while peek(text == "" and M.times.interruption or M.times.sentence) do
    local key = vim.fn.getcharstr(0)
    if vim.list_contains(ENDS_A_SENTENCE, key) then break end
    if key == vim.keycode("<BS>") then
      text = vim.fn.slice(text, 0, -1)
    elseif not key:match("^[%c\128]") then -- Special keys start with byte 128.
      text = text .. key
    end
  end
  return text
end

return M
