local function check()
  vim.health.start("ask-sidecar")
  local status = require("ask-sidecar")._wait_for_sidecar()
  vim.health.info("Command: " .. table.concat(status.cmd, " "))
  if not status.server then
    return vim.health.error(
      status.failure or "The sidecar has not answered.",
      "Run `npm ci` in the checkout to build it."
    )
  end
  vim.health.ok(("%s %s is running as process %d"):format(status.server.name, status.server.version, status.pid))
  if not status.socket then
    return vim.health.warn("It has no socket, so agents in terminals can't ask. See :messages.")
  end
  vim.health.ok("Terminals and jobs ask through " .. status.socket)
end

return { check = check }
