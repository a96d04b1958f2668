-- Who waits at this Neovim's sidecar, and the list of them. No key in the list answers or declines.
local keys = require("ask-sidecar.keys")
local prompts = require("ask-sidecar.prompts")

local M, waits, list = {}, {}, nil

--- The words of protocol/result/waiting-words.ts.
local function age(item)
  local minutes = math.floor((os.time() - item.askedAt / 1000) / 60)
  if minutes < 1 then return "just now" end
  if minutes < 120 then return minutes .. " min" end
  return minutes < 48 * 60 and math.floor(minutes / 60) .. " h" or math.floor(minutes / (24 * 60)) .. " days"
end

local function time_left(countdown)
  local seconds = countdown.seconds
  return ("%d:%02d%s"):format(math.floor(seconds / 60), seconds % 60, countdown.paused and " paused" or "")
end

local function row(item)
  local about = { item.asker }
  if item.folder then table.insert(about, vim.fn.fnamemodify(item.folder, ":~")) end
  vim.list_extend(about, { age(item), item.answered .. "/" .. item.questions })
  if item.pending then table.insert(about, "for later") end
  if item.countdown then table.insert(about, time_left(item.countdown)) end
  return { label = item.question, description = table.concat(about, " · ") }
end

function M.is_pending(id) return waits[id] and waits[id].pending or nil end

function M.count_pending() return #vim.tbl_filter(M.is_pending, vim.tbl_keys(waits)) end

function M.has_others_than(id)
  return vim.iter(pairs(waits)):any(function(other) return other ~= id end)
end

--- Closes the list with nothing picked. Also in a fast context, and while it blocks.
function M.close()
  if not list then return end
  if list.blocking then return prompts.interrupt(list) end
  vim.schedule(list.put_away)
end

--- Takes a `waiting/changed`, or nothing when the sidecar has died. Returns the ids that are new. Runs in a fast context.
function M.follow(changes)
  local arrivals = {}
  if not changes then waits = {} end
  for _, gone in ipairs(changes and changes.gone or {}) do
    waits[gone.id] = nil
  end
  for _, item in ipairs(changes and changes.items or {}) do
    if not waits[item.id] then table.insert(arrivals, item.id) end
    waits[item.id] = item
  end
  -- A list with nothing left to pick would only hold later questions back.
  if list and not vim.iter(list.items):any(function(item) return waits[item.id] end) then M.close() end
  return arrivals
end

--- Calls `done` once, with the id that was picked or with nil.
function M.pick(items, done)
  local state = { items = items, text = "", close = function() end, changed = function() end }
  local function finish(index)
    if state.closed then return end
    state.closed, list = true, nil
    state.close(not index)
    done(index and items[index].id)
  end
  function state.put_away() finish(nil) end

  list, state.blocking = state, true
  local ok, err = pcall(prompts.list, #items .. " waiting", vim.tbl_map(row, items), state, finish)
  state.blocking = false
  if state.interrupted then keys.finish_sentence("") end
  if state.interrupted or not ok then finish(nil) end
  if not ok then vim.notify("ask-sidecar: Neovim could not show the list: " .. tostring(err), vim.log.levels.WARN) end
end

return M
