-- The questionnaires that nobody waits for. They open no dialog, so a message says that they are there.
local notices = require("ask-sidecar.notices")
local waiting = require("ask-sidecar.waiting")

local LOOK_MS = 250
local M, unannounced, is_looking = {}, {}, false

--- `is_busy` says that a prompt would cover the message.
local function announce(is_busy)
  is_looking = next(unannounced) ~= nil and is_busy()
  if is_looking then return vim.defer_fn(function() announce(is_busy) end, LOOK_MS) end
  if next(unannounced) == nil then return end
  unannounced = {}
  local count = waiting.count_pending()
  notices.tell(("%d question%s for later (:AskWaiting)."):format(count, count == 1 and "" or "s"))
end

--- Takes the ids that are new in the list. One that the user left for later is no news. Runs in a fast context.
function M.follow(arrivals, is_busy)
  for _, id in ipairs(vim.list_extend(vim.tbl_keys(unannounced), arrivals)) do
    unannounced[id] = waiting.is_pending(id)
  end
  if is_looking or next(unannounced) == nil then return end
  is_looking = true
  vim.schedule_wrap(announce)(is_busy)
end

--- The user has seen them in the list, or the sidecar has died and the next one lists those that come back.
function M.clear() unannounced = {} end

return M
