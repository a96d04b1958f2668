-- Tells by their timing which keys were meant for a dialog. Neovim does not say that a key is held.

local QUIET_MS = 1000
-- Nobody reacts to a dialog that opens or closes this soon.
local REACTION_MS = 500
-- A held key repeats faster than this, and a finger is slower.
local REPEAT_MS = 100
local SENTENCE_PAUSE_MS = 2000
local ENDS_A_SENTENCE = { "\r", "\n", "\27", "\3" }

local M, busy_until, unseen_until = {}, 0, 0
local last = { key = nil, at = 0, since_same = math.huge, unseen = false }

local function now() return vim.uv.hrtime() / 1e6 end

vim.on_key(function(key, typed)
  local at = now()
  local ran_command = key == "\r" and vim.fn.getcmdtype() == ":"
  busy_until = ran_command and 0 or at + QUIET_MS
  if typed == "" then return end
  last = {
    key = typed,
    at = at,
    since_same = typed == last.key and at - last.at or math.huge,
    unseen = at < unseen_until or last.unseen and at - last.at < QUIET_MS,
  }
end)

--- The next key, left unread, if one comes in time. vim.on_key can't drop keys before Neovim 0.11.
local function peek(ms)
  local came = vim.wait(ms, function() return vim.fn.getcharstr(1) ~= "" end, 5, true)
  return came and vim.fn.getcharstr(1) or nil
end

function M.are_quiet() return now() >= busy_until end

--- A dialog has just appeared. Typing that starts before an `unexpected` one can be read was meant for something else.
function M.dialog_appeared(unexpected)
  unseen_until, last.unseen, last.since_same = unexpected and now() + REACTION_MS or 0, false, math.huge
end

--- Whether the key that just closed a dialog was meant for something else, or is held. Takes the rest of a held key.
function M.closed_by_accident()
  local key, held = last.key, last.since_same < REPEAT_MS
  -- The first repeat comes after a pause, like a second press. Only the repeat after it gives it away.
  if last.since_same < QUIET_MS then
    while peek(REPEAT_MS) == key do
      held = vim.fn.getcharstr(0) == key
    end
  end
  return held or last.unseen
end

--- Takes the keys that were meant for a withdrawn dialog, which would run as commands. Returns `text` with them.
function M.finish_sentence(text)
  while peek(text == "" and REACTION_MS or SENTENCE_PAUSE_MS) do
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
