-- When the sidecar's dialogs open and close. It sends one at a time.
local prompts = require("ask-sidecar.prompts")

local QUIET_MS = 1000
local M, current, last_key, arriving = {}, nil, 0, false

-- Keys meant for a buffer or a terminal must not answer, so a questionnaire waits for a pause in typing.
vim.on_key(function(key)
  local ran_command = key == "\r" and vim.fn.mode() == "c"
  last_key = ran_command and 0 or vim.uv.now()
end)

local function open(dialog)
  if dialog ~= current then return end
  local typing = arriving and vim.uv.now() - last_key < QUIET_MS
  if typing or vim.fn.mode():match("^[cr]") or vim.fn.getcmdwintype() ~= "" then
    return vim.defer_fn(function() open(dialog) end, 100)
  end
  arriving = false
  local function reply(outcome)
    if dialog ~= current then return end
    current, outcome.id = nil, dialog.id
    dialog.send(outcome)
    dialog.prompt.close(outcome.error)
  end
  dialog.prompt = { close = function() end, again = function() vim.schedule_wrap(open)(dialog) end }
  local ok, err = pcall(
    prompts[dialog.method],
    dialog.params,
    dialog.prompt,
    function(result) reply({ result = result }) end
  )
  if not ok then
    reply({ error = { code = -32603, message = "Neovim could not show the dialog: " .. tostring(err) } })
  end
end

--- The next dialog is the first of a questionnaire.
function M.guard() arriving = true end

function M.show(request, send)
  if not prompts[request.method] then
    return send({ id = request.id, error = { code = -32601, message = "Unknown method." } })
  end
  M.withdraw()
  current = { id = request.id, method = request.method, params = request.params, send = send }
  vim.schedule_wrap(open)(current)
end

--- Takes the dialog with this id, or any, off the screen. Runs in a fast context, even while a prompt blocks.
function M.withdraw(id)
  local dialog = current
  if not dialog or id and id ~= dialog.id then return end
  current = nil
  dialog.send({ id = dialog.id, error = { code = -32800, message = "The dialog was withdrawn." } })
  if not dialog.prompt then return end
  if dialog.prompt.blocking then vim.api.nvim_input("<C-c>") end
  vim.schedule(function()
    dialog.prompt.close(true)
    vim.notify("ask-sidecar: the question was withdrawn.")
  end)
end

return M
