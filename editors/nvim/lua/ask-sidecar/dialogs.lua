-- When the sidecar's dialogs open and close, and whether their countdown may run. It sends one at a time.
local keys = require("ask-sidecar.keys")
local prompts = require("ask-sidecar.prompts")

local M, current, questionnaire, suspended = {}, nil, {}, false

local function is_open(dialog) return dialog.prompt ~= nil and not dialog.prompt.closed end

--- The countdown runs only while the dialog is in view with no text in it. Each report restarts it.
local function report()
  if not current then return end
  local runs = is_open(current) and not suspended and current.prompt.text == ""
  local intent = { kind = "collapse", collapsed = not runs }
  current.send({ method = "intent", params = { id = current.questionnaire.id, intent = intent } })
end

--- `text` will not be sent, so it goes where the user can get it back.
local function tell(message, text)
  if text ~= "" then
    vim.fn.histadd("input", text)
    message = message .. " Not sent: " .. text
  end
  -- Leaving a picker's Insert mode, which is still to come, would wipe the message.
  vim.defer_fn(function() vim.notify("ask-sidecar: " .. message) end, 50)
end

--- `unanswered` means that a picker may still be open.
local function close(dialog, unanswered)
  if not is_open(dialog) then return end
  dialog.prompt.closed = true
  dialog.prompt.close(unanswered)
  report()
end

local function clear_withdrawn(dialog)
  local text = ""
  if is_open(dialog) then
    close(dialog, true)
    vim.api.nvim_echo({ { "ask-sidecar: the question has closed." } }, false, {})
    vim.cmd.redraw()
    text = keys.finish_sentence(dialog.prompt.text)
    if dialog.prompt.secret then text = "" end
    vim.cmd.redraw()
  end
  tell(dialog.questionnaire.ending == "timedOut" and "the question timed out." or "the question was withdrawn.", text)
end

local function open(dialog)
  if dialog ~= current or is_open(dialog) then return end
  -- Keys meant for a buffer or a terminal must not answer, so a questionnaire waits for a pause in typing.
  local typing = dialog.unexpected and not keys.are_quiet()
  if typing or suspended or vim.fn.mode():match("^[cr]") or vim.fn.getcmdwintype() ~= "" then
    return vim.defer_fn(function() open(dialog) end, 100)
  end

  local prompt = { text = dialog.params.value or "", secret = dialog.params.secret, close = function() end }
  local function is_stale() return dialog ~= current or dialog.prompt ~= prompt end
  local function finish(outcome)
    if is_stale() then return end
    current, outcome.id = nil, dialog.id
    dialog.send(outcome)
    close(dialog, outcome.error)
  end
  function prompt.again()
    if is_stale() then return end
    close(dialog)
    vim.schedule_wrap(open)(dialog)
  end
  function prompt.put_away()
    if is_stale() or prompt.closed then return end
    close(dialog, true)
    tell("the question waits. :AskShow shows it again.", prompt.text)
  end
  function prompt.changed(text)
    prompt.text = text
    report()
  end
  local function reply(result)
    if is_stale() then return end
    if not keys.closed_by_accident() then return finish({ result = result }) end
    local keeps_text = dialog.method == "dialog/input" and not prompt.secret
    if keeps_text and prompt.text ~= "" then dialog.params.value = prompt.text end
    prompt.again()
  end

  dialog.prompt, prompt.blocking = prompt, true
  keys.dialog_appeared(dialog.unexpected)
  report()
  local ok, err = pcall(prompts[dialog.method], dialog.params, prompt, reply)
  prompt.blocking = false
  if prompt.interrupted then return clear_withdrawn(dialog) end
  if not ok then
    finish({ error = { code = -32603, message = "Neovim could not show the dialog: " .. tostring(err) } })
  end
end

vim.on_key(function(_, typed)
  if typed ~= "" and current and is_open(current) then report() end
end)

-- Ctrl+Z stops only the process that draws. This one runs on, with nobody looking.
vim.api.nvim_create_autocmd({ "VimSuspend", "VimResume" }, {
  group = vim.api.nvim_create_augroup("ask-sidecar", {}),
  callback = function(event)
    suspended = event.event == "VimSuspend"
    if current and is_open(current) then keys.dialog_appeared(true) end
    report()
  end,
})

--- A questionnaire took the screen or left it. Runs in a fast context.
function M.attend(attention)
  if attention.active then questionnaire = { id = attention.id, is_new = true } end
  questionnaire.ending = attention.ending
end

function M.show(request, send)
  if not prompts[request.method] then
    return send({ id = request.id, error = { code = -32601, message = "Unknown method." } })
  end
  M.withdraw()
  current = { id = request.id, method = request.method, params = request.params, send = send }
  current.questionnaire, current.unexpected, questionnaire.is_new = questionnaire, questionnaire.is_new, false
  report()
  vim.schedule_wrap(open)(current)
end

--- Also when the dialog seems to be open: a picker may have closed without a word.
function M.show_again()
  if not current then return tell("no question is waiting.", "") end
  close(current, true)
  current.unexpected = false
  vim.schedule_wrap(open)(current)
end

--- Takes the dialog with this id, or any, off the screen. Runs in a fast context, even while a prompt blocks.
function M.withdraw(id)
  local dialog = current
  if not dialog or id and id ~= dialog.id then return end
  current = nil
  dialog.send({ id = dialog.id, error = { code = -32800, message = "The dialog was withdrawn." } })
  if not dialog.prompt then return end
  if not dialog.prompt.blocking then return vim.schedule_wrap(clear_withdrawn)(dialog) end
  -- `open` clears it as soon as the prompt returns, before Neovim can read another key.
  dialog.prompt.interrupted = true
  vim.api.nvim_input("<C-c>")
end

return M
