-- The tour is `ask-sidecar demo`. With no terminal it asks through this Neovim's socket, like any other job.

local function tell(text, level) vim.notify(vim.trim(text), level) end

return function()
  local status = require("ask-sidecar")._wait_for_sidecar()
  if not status.server or not status.socket then
    local cause = status.failure or "The sidecar has no socket. See :checkhealth ask-sidecar."
    return tell("ask-sidecar: the demo can't start. " .. cause, vim.log.levels.ERROR)
  end
  local cmd = vim.tbl_filter(function(word) return word ~= "serve" and word ~= "--stdio" end, status.cmd)
  table.insert(cmd, "demo")
  vim.system(cmd, {
    env = { ASK_SIDECAR_SOCKET = status.socket },
    stderr = vim.schedule_wrap(function(_, text) return text and tell(text) end),
  })
end
