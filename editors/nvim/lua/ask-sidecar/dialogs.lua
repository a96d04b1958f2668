-- When the sidecar's dialogs open and close, and whether their countdown may run. It sends one at a time.
local drafts = require("ask-sidecar.drafts")
local keys = require("ask-sidecar.keys")
local notices = require("ask-sidecar.notices")
local pending = require("ask-sidecar.pending")
local prompts = require("ask-sidecar.prompts")
local waiting = require("ask-sidecar.waiting")

local REASON_MS = 200
local M, current, questionnaire, suspended = {}, nil, {}, false
-- True from the call of :AskWaiting until the sidecar has sent the picked questionnaire. No dialog opens meanwhile.
local listing = false
-- Why the last dialog went away. A built-in prompt covers messages, so a prompt that follows at once repeats this text.
local news = nil

local function is_open(dialog) return dialog.prompt ~= nil and not dialog.prompt.closed end

local function is_on_command_line() return vim.fn.mode():match("^[cr]") ~= nil or vim.fn.getcmdwintype() ~= "" end

--- The countdown runs only while the dialog is in view with no text in it. Each report restarts it.
local function report()
  if not current then return end
  local runs = is_open(current) and not suspended and current.prompt.text == ""
  local intent = { kind = "collapse", collapsed = not runs }
  current.rpc.send({ method = "intent", params = { id = current.questionnaire.id, intent = intent } })
end

--- `unanswered` means that a picker may still be open.
local function close(dialog, unanswered)
  if not is_open(dialog) then return end
  dialog.prompt.closed = true
  dialog.prompt.close(unanswered)
  report()
end

local function tell_closed(closing, text)
  local words = notices.tell_closed(closing, text)
  if current or listing then news = words end
end

--- For a questionnaire that was left for later: keeps the text of its last unanswered box, for when that box is next
--- shown.
local function keep_unsent(left)
  if left.unsent then drafts.keep(left.id, left.unsent.box, left.unsent.text) end
  left.unsent = nil
end

local function clear_withdrawn(dialog)
  local text = dialog.left_text
  if is_open(dialog) then
    close(dialog, true)
    vim.api.nvim_echo({ { "ask-sidecar: the question has closed." } }, false, {})
    vim.cmd.redraw()
    text = keys.finish_sentence(dialog.prompt.text)
    if dialog.prompt.secret then text = "" end
    vim.cmd.redraw()
  end
  -- `attention` says why, a moment after the withdrawal.
  vim.wait(REASON_MS, function() return dialog.questionnaire.closing end, 5, true)
  local closing = dialog.questionnaire.closing or {}
  if closing.pending and dialog.put_back then
    dialog.put_back()
  elseif closing.pending and (text or "") ~= "" and dialog.method == "dialog/input" then
    dialog.questionnaire.unsent = { box = dialog.params, text = text }
    keep_unsent(dialog.questionnaire)
  end
  tell_closed(closing, text)
end

local function open(dialog)
  if dialog ~= current or is_open(dialog) then return end
  -- Keys meant for a buffer or a terminal must not answer, so a questionnaire waits for a pause in typing.
  local requested = dialog.requested
  local typing = not keys.times or dialog.unexpected and not requested and not keys.are_quiet()
  if typing or listing or suspended or is_on_command_line() then
    return vim.defer_fn(function() open(dialog) end, 100)
  end

  local id, is_box = dialog.questionnaire.id, dialog.method == "dialog/input"
  dialog.requested, dialog.text = false, is_box and drafts.take(id, dialog.params) or dialog.text
  local prompt = { text = dialog.text or dialog.params.value or "", secret = dialog.params.secret }
  prompt.close, prompt.others_wait = function() end, waiting.has_others_than(id)
  dialog.news, news = news or dialog.news, nil
  prompt.news = dialog.news
  local function is_stale() return dialog ~= current or dialog.prompt ~= prompt or prompt.left end
  local function finish(outcome)
    if is_stale() then return end
    current, outcome.id = nil, dialog.id
    dialog.rpc.send(outcome)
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
    notices.tell("the question waits. :AskShow shows it again.", prompt.text)
  end
  function prompt.list_waiting()
    if not is_stale() then M.list_waiting(dialog.rpc) end
  end
  function prompt.changed(text)
    if prompt.left then return end
    prompt.text = text
    report()
  end
  local function reply(result)
    if is_stale() then return end
    if not keys.closed_by_accident() then
      -- The way from a box to the row "Later" is to dismiss it.
      if is_box then dialog.questionnaire.unsent = result == vim.NIL and { box = dialog.params, text = prompt.text } end
      return finish({ result = result })
    end
    if is_box and not prompt.secret and prompt.text ~= "" then dialog.text = prompt.text end
    prompt.again()
  end

  dialog.prompt, prompt.blocking = prompt, true
  keys.dialog_appeared(dialog.unexpected, requested)
  report()
  local ok, err = pcall(prompts.dialogs[dialog.method], dialog.params, prompt, reply)
  prompt.blocking = false
  if prompt.left then return prompt.left() end
  if prompt.interrupted then return clear_withdrawn(dialog) end
  if not ok then
    finish({ error = { code = -32603, message = "Neovim could not show the dialog: " .. tostring(err) } })
  end
end

--- Shows a dialog that the user asked for at once. A second press of the key that did so must not answer it.
local function reopen(dialog)
  dialog.unexpected, dialog.requested = true, true
  vim.schedule_wrap(open)(dialog)
end

--- Takes the dialog off the screen unanswered and keeps its text. Then calls `after`.
local function leave(dialog, after)
  if not dialog or not is_open(dialog) then return after() end
  local prompt = dialog.prompt
  if dialog.method == "dialog/input" then drafts.keep(dialog.questionnaire.id, dialog.params, prompt.text) end
  dialog.text = nil
  function prompt.left()
    close(dialog, true)
    after()
  end
  if prompt.blocking then return prompts.interrupt(prompt) end
  prompt.left()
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
  if attention.active then
    questionnaire = { id = attention.id, is_new = true }
  else
    questionnaire.closing = attention
    if attention.pending then vim.schedule_wrap(keep_unsent)(questionnaire) end
  end
end

--- Takes a `waiting/changed`. Runs in a fast context.
function M.follow_queue(changes)
  pending.follow(waiting.follow(changes), function() return current ~= nil or listing or is_on_command_line() end)
  for _, gone in ipairs(changes.gone) do
    local text = drafts.take_all(gone.id)
    if text ~= "" then vim.schedule_wrap(tell_closed)(gone, text) end
  end
end

function M.show(request, rpc)
  if not prompts.dialogs[request.method] then
    return rpc.send({ id = request.id, error = { code = -32601, message = "Unknown method." } })
  end
  M.withdraw()
  current = { id = request.id, method = request.method, params = request.params, rpc = rpc }
  current.questionnaire, current.unexpected, questionnaire.is_new = questionnaire, questionnaire.is_new, false
  report()
  vim.schedule_wrap(open)(current)
end

--- Reopens the dialog even if it seems to be open, since a picker may have closed without calling back.
function M.show_again(rpc)
  if not current and waiting.count_pending() > 0 then return M.list_waiting(rpc) end
  if not current then return notices.tell("no question is waiting.") end
  if listing then return waiting.close() end
  close(current, true)
  current.unexpected = false
  vim.schedule_wrap(open)(current)
end

--- Lists the queue in the place of the dialog, and opens what the user picks. With no pick, the dialog comes back.
function M.list_waiting(rpc)
  if listing then return end
  if not rpc then return notices.tell("no question is waiting.") end
  local function go_on(problem)
    listing = false
    if problem then notices.tell(problem) end
    news = current and (problem and "ask-sidecar: " .. problem or news)
    if not current then return end
    current.is_replaced = false
    reopen(current)
  end
  local function take(id)
    if not id or current and id == current.questionnaire.id then return go_on() end
    if current then current.is_replaced = true end
    rpc.request("waiting/open", { id = id }, function(err) go_on(err and "the one you picked no longer waits.") end)
  end
  local function show(err, result)
    if err then return go_on(err.message) end
    if #result.items == 0 then return go_on("no question is waiting.") end
    pending.clear()
    waiting.pick(result.items, take)
  end
  listing = true
  leave(current, function() rpc.request("waiting/list", vim.empty_dict(), show) end)
end

--- Takes the dialog with this id, or any, off the screen. Runs in a fast context, even while a prompt blocks.
function M.withdraw(id)
  local dialog = current
  if not dialog or id and id ~= dialog.id then return end
  current = nil
  dialog.rpc.send({ id = dialog.id, error = { code = -32800, message = "The dialog was withdrawn." } })
  if not dialog.prompt or dialog.is_replaced then return end
  if dialog.prompt.left then dialog.left_text, dialog.put_back = drafts.take_all(dialog.questionnaire.id) end
  if dialog.prompt.left or not dialog.prompt.blocking then return vim.schedule_wrap(clear_withdrawn)(dialog) end
  -- `open` clears it as soon as the prompt returns, before Neovim can read another key.
  prompts.interrupt(dialog.prompt)
end

return M
