-- The questionnaires that nobody waits for. They open no dialog, so a message says that they are there.
local notices = require("ask-sidecar.notices")

local LOOK_MS = 250
local M, pending, unannounced, is_looking = {}, {}, {}, false

function M.count() return vim.tbl_count(pending) end

--- `is_busy` says that a prompt would cover the message.
local function announce(is_busy)
  is_looking = next(unannounced) ~= nil and is_busy()
  if is_looking then return vim.defer_fn(function() announce(is_busy) end, LOOK_MS) end
  if next(unannounced) == nil then return end
  unannounced = {}
  local count = M.count()
  notices.tell(("%d question%s for later (:AskWaiting)."):format(count, count == 1 and "" or "s"))
end

--- Takes a `waiting/changed`. One that `is_known` is no news: the user left it for later. Runs in a fast context.
function M.follow(changes, is_known, is_busy)
  for _, gone in ipairs(changes.gone) do
    pending[gone.id], unannounced[gone.id] = nil, nil
  end
  for _, item in ipairs(changes.items) do
    local is_news = unannounced[item.id] or not is_known(item.id)
    pending[item.id], unannounced[item.id] = item.pending, item.pending and is_news or nil
  end
  if is_looking or next(unannounced) == nil then return end
  is_looking = true
  vim.schedule_wrap(announce)(is_busy)
end

--- The user has seen them in the list.
function M.seen() unannounced = {} end

--- The sidecar has died, and the next one lists those that come back.
function M.clear() pending, unannounced = {}, {} end

return M
