-- What the user is told when a dialog goes away.
local M = {}

local function not_sent(text) return text and text ~= "" and " Not sent: " .. text or "" end

--- `text` will not be sent, so it goes where the user can get it back.
function M.tell(message, text)
  if text and text ~= "" then vim.fn.histadd("input", text) end
  -- Leaving a picker's Insert mode, which is still to come, would wipe the message.
  vim.defer_fn(function() vim.notify("ask-sidecar: " .. message .. not_sent(text)) end, 50)
end

--- The words of `whatHappened` in protocol/result/summary.ts.
local function what_happened(closing)
  local ending, screen = closing.ending, closing.answeredOn
  local where = screen and (" in %s%s"):format((screen == "inbox" or screen == "terminal") and "the " or "", screen)
  if closing.pending then return ("was left for later%s."):format(where or "") end
  if where then return ("was %s%s."):format(ending == "declined" and "declined" or "answered", where) end
  if ending == "timedOut" then return "timed out." end
  return (ending == nil or ending == "interrupted") and "was withdrawn." or "has closed."
end

--- Says why a questionnaire has gone. Returns the same news in words for the next dialog.
---@param closing { ending?: string, answeredOn?: string, pending?: boolean }
function M.tell_closed(closing, text)
  local happened = what_happened(closing)
  M.tell("the question " .. happened, text)
  return "An earlier question " .. happened .. not_sent(text)
end

return M
