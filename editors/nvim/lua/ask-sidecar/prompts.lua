-- Lays a dialog out for vim.ui. The built-in prompts print any text. A plugin's picker takes single lines, so the
-- rest goes into a window of its own. Each prompt tells `state` of its text, and fills in `close` if it opens windows.
local api = vim.api
local READ_ALL = { label = "Read the whole text (q comes back)" }
local LIST_WAITING = { label = "List the waiting questions (:AskWaiting)" }
local DECLINE = { label = "Decline to answer" }
-- A built-in prompt takes no command, so it gets a key. It can't be redrawn when another question arrives, so it always
-- shows the hint.
local LIST_KEY, LIST_KEY_HINT = "\15", "Ctrl+O lists the waiting questions (:AskWaiting).\n"
local LIST_COMMAND_HINT = ":AskWaiting lists the waiting questions."
-- A long list starts in Neovim's pager, so the pager's keys may come before the number.
local PLAIN_NUMBER = "^[%c Gbdfgjku]*[%d%c]+$"
-- What a built-in prompt adds to our text: its own lines, and a number before each item.
local PROMPT_ROWS, NUMBER_COLUMNS = 2, 4
-- A picker closes its window a moment before it calls back.
local WATCH_MS, CALLBACK_WATCHES = 100, 3

local function is_builtin(ui) return type(ui) == "function" and debug.getinfo(ui, "S").source:match("vim[/\\]ui%.lua$") end
local function one_line(text) return (text:gsub("%s*\n%s*", " ")) end
local function after(separator, text) return text and separator .. text or "" end
local function summary(item) return item.label .. after(" — ", item.description) end
local function in_full(item) return ((summary(item) .. after("\n", item.preview)):gsub("\n", "\n   ")) end
local function heading(dialog) return dialog.title .. after("\n", dialog.body) end
local function preamble(state) return (state.news and state.news .. "\n" or "") .. LIST_KEY_HINT end

--- The heading of a built-in prompt. It drops "Last time" rather than push the question off the top of the screen.
local function builtin_heading(dialog, state)
  local text = preamble(state) .. heading(dialog)
  if not dialog.lastTime then return text end
  local rows, all = PROMPT_ROWS, table.concat({ text, unpack(vim.tbl_map(in_full, dialog.items or {})) }, "\n")
  for line in vim.gsplit(all, "\n") do
    rows = rows + 1 + math.floor((vim.fn.strdisplaywidth(line) + NUMBER_COLUMNS) / vim.o.columns)
  end
  return rows <= vim.o.lines and text or vim.trim(text:sub(1, -#dialog.lastTime - 1))
end

--- Makes a prompt that blocks return. Also in a fast context.
local function interrupt(state)
  if not state.interrupted then api.nvim_input("<C-c>") end
  state.interrupted = true
end

--- Returns the keys that were typed. `prompt` does not finish when Ctrl+C interrupts it.
local function run_builtin(state, prompt)
  assert(#api.nvim_list_uis() > 0, "it has no UI attached")
  local keys, mouse = "", vim.o.mouse
  local listener = vim.on_key(function(key)
    keys = keys .. key
    if key == LIST_KEY and state.list_waiting then state.list_waiting() end
  end)
  local changes = api.nvim_create_autocmd("CmdlineChanged", {
    pattern = state.secret and "-" or "@",
    callback = function()
      -- A secret can't be read. The countdown only needs to know that there is text.
      state.changed(state.secret and vim.fn.getcmdpos() > 1 and "*" or vim.fn.getcmdline())
    end,
  })
  vim.o.mouse = "" -- A click picks by screen row, which is the wrong item once text takes several rows.
  vim.cmd.redraw()
  local ok, err = pcall(prompt)
  vim.o.mouse = mouse
  vim.on_key(nil, listener)
  api.nvim_del_autocmd(changes)
  vim.cmd.redraw()
  if not ok and not tostring(err):match("Keyboard interrupt") then error(err, 0) end
  return ok and keys or keys .. "\3"
end

--- Follows the picker that is about to open. vim.ui says nothing of it, but a window that takes the focus is its own.
--- Returns a function that stops following, and can close the picker.
local function follow_picker(state)
  local known, picker, watches_away = api.nvim_list_wins(), nil, 0
  local function has_focus()
    local focused = api.nvim_get_current_win()
    if vim.list_contains(known, focused) then return false end
    picker = focused
    return true
  end
  local function watch()
    if state.closed then return end
    watches_away = (has_focus() or not picker) and 0 or watches_away + 1
    if watches_away > CALLBACK_WATCHES then return state.put_away() end -- Not every picker calls back when it closes.
    vim.defer_fn(watch, WATCH_MS)
  end
  vim.defer_fn(watch, 0)
  local changes = api.nvim_create_autocmd({ "TextChangedI", "TextChangedP" }, {
    callback = function(event)
      if has_focus() then state.changed(api.nvim_get_current_line():sub(#vim.fn.prompt_getprompt(event.buf) + 1)) end
    end,
  })
  return function(unanswered)
    api.nvim_del_autocmd(changes)
    if unanswered and has_focus() and api.nvim_win_get_config(picker).relative ~= "" then
      vim.cmd.stopinsert()
      pcall(api.nvim_win_close, picker, true)
    end
  end
end

--- Returns the text's window, and whether its edge or a picker may hide some of the text.
local function show_text(state, side, text)
  local buffer = api.nvim_create_buf(false, true)
  api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n"))
  vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable, vim.bo[buffer].modeline = "wipe", false, false
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer })
  local leave_picker = follow_picker(state)
  local window = api.nvim_open_win(buffer, false, { split = side, win = -1, style = "minimal" })
  vim.wo[window].wrap, vim.wo[window].linebreak, vim.wo[window].statusline = true, true, "Question"
  local rows = api.nvim_win_text_height(window, {}).all
  api.nvim_win_set_height(window, math.min(rows, math.floor(vim.o.lines * 0.4)))
  function state.close(unanswered)
    leave_picker(unanswered)
    pcall(api.nvim_win_close, window, true)
  end
  return window, rows > vim.o.lines / 4
end

--- The built-in list reports a bare Enter, words and a number that it lacks as a dismissal, and Neovim 0.10 picks the
--- digits out of a sentence. So it is repeated until it gets a plain number, Escape or Ctrl+C.
local function select_builtin(text, items, state, escape_does)
  local prompt = text
  while true do
    local picked
    local keys = run_builtin(state, function()
      vim.ui.select(items, { prompt = prompt, format_item = in_full }, function(_, index) picked = index end)
    end)
    if state.interrupted or keys:match("[\27\3]$") then return nil end
    if picked and keys:gsub("\128..", ""):match(PLAIN_NUMBER) then return picked end
    prompt = ("%s\nType a number from the list. Only Esc %s."):format(text, escape_does)
  end
end

local function picker_options(title)
  return { prompt = title, kind = "ask-sidecar", format_item = function(item) return one_line(summary(item)) end }
end

--- A list that is no dialog: closing it in any way picks nothing.
local function list(title, items, state, picked)
  if is_builtin(vim.ui.select) then return picked(select_builtin(title, items, state, "goes back")) end
  state.close = follow_picker(state)
  vim.ui.select(items, picker_options(title), vim.schedule_wrap(function(_, index) picked(index) end))
end

local function select(dialog, state, reply)
  local function chosen(index) reply(index and { indices = { index - 1 } } or vim.NIL) end
  local items = vim.deepcopy(dialog.items)
  for _, item in ipairs(items) do -- The built-in list and most pickers number their rows themselves.
    item.label = item.unnumbered or item.label
  end
  if is_builtin(vim.ui.select) then
    return chosen(select_builtin(builtin_heading(dialog, state), items, state, "declines"))
  end
  local detailed = vim.tbl_filter(function(item) return item.description or item.preview end, dialog.items)
  local window, overflows =
    show_text(state, "above", table.concat({ heading(dialog), unpack(vim.tbl_map(in_full, detailed)) }, "\n"))
  if state.others_wait then table.insert(items, LIST_WAITING) end
  table.insert(items, DECLINE)
  if overflows then table.insert(items, READ_ALL) end
  vim.ui.select(
    items,
    picker_options(dialog.title),
    vim.schedule_wrap(function(_, index)
      -- Pickers give nil for Enter on a filter that matches nothing and for a loss of focus, just as for Escape.
      if not index then return state.put_away() end
      if items[index] == LIST_WAITING then return state.list_waiting() end
      if items[index] == DECLINE then return chosen(nil) end
      if items[index] ~= READ_ALL then return chosen(index) end
      if not api.nvim_win_is_valid(window) then return state.again() end
      api.nvim_set_current_win(window)
      vim.cmd("resize")
      api.nvim_create_autocmd("WinClosed", {
        pattern = tostring(window),
        once = true,
        callback = function() return state.closed or state.again() end,
      })
    end)
  )
end

--- vim.ui.input can't mask, and a plugin's box is a buffer, whose text gets into registers. This keeps no history.
local function input_secret(text, state)
  if vim.fn.reg_recording() ~= "" then vim.cmd("normal! q") end -- A macro would record the keys.
  local entered
  run_builtin(state, function() entered = vim.fn.inputsecret({ prompt = text .. "\n> ", cancelreturn = vim.NIL }) end)
  return entered ~= vim.NIL and entered or nil
end

local function input(dialog, state, reply)
  local function typed(text) reply(text and { text = text } or vim.NIL) end
  local example = after("\nFor example: ", dialog.placeholder)
  local text = heading(dialog) .. example
  if dialog.secret then return typed(input_secret(preamble(state) .. text, state)) end
  local default = state.text ~= "" and state.text or nil
  if is_builtin(vim.ui.input) then
    local entered
    run_builtin(state, function()
      local prompt = builtin_heading(dialog, state) .. example .. "\n> "
      vim.ui.input({ prompt = prompt, default = default }, function(value) entered = value end)
    end)
    return typed(entered)
  end
  show_text(state, "below", text .. after("\n", state.others_wait and LIST_COMMAND_HINT)) -- Text boxes tend to float at the top.
  vim.ui.input({ prompt = dialog.title .. " ", default = default and one_line(default) }, vim.schedule_wrap(typed))
end

return { dialogs = { ["dialog/select"] = select, ["dialog/input"] = input }, list = list, interrupt = interrupt }
