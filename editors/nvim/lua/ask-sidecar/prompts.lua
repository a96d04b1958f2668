-- Lays a dialog out for vim.ui. The built-in prompts print any text. A plugin's picker takes single lines, so the
-- rest goes into a window of its own. Each prompt fills in `state`: `blocking` while it holds the keyboard, or `close`.
local api = vim.api
local READ_ALL = { label = "Read the whole text (q comes back)" }

local function is_builtin(ui) return type(ui) == "function" and debug.getinfo(ui, "S").source:match("vim[/\\]ui%.lua$") end
local function one_line(text) return (text:gsub("%s*\n%s*", " ")) end
local function after(separator, text) return text and separator .. text or "" end
local function summary(item) return item.label .. after(" — ", item.description) end
local function in_full(item) return ((summary(item) .. after("\n", item.preview)):gsub("\n", "\n   ")) end
local function heading(dialog) return dialog.title .. after("\n", dialog.body) end

--- Returns the keys that were typed. `prompt` does not finish when Ctrl+C interrupts it.
local function run_builtin(state, prompt)
  assert(#api.nvim_list_uis() > 0, "it has no UI attached")
  local keys, mouse = "", vim.o.mouse
  local listener = vim.on_key(function(key) keys = keys .. key end)
  vim.o.mouse = "" -- A click picks by screen row, which is the wrong item once text takes several rows.
  vim.cmd.redraw()
  state.blocking = true
  local ok, err = pcall(prompt)
  state.blocking, vim.o.mouse = false, mouse
  vim.on_key(nil, listener)
  vim.cmd.redraw()
  if not ok and not tostring(err):match("Keyboard interrupt") then error(err, 0) end
  return keys
end

--- Returns the text's window, and whether its edge or a picker may hide some of the text.
local function show_text(state, side, text)
  local buffer = api.nvim_create_buf(false, true)
  api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n"))
  vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable, vim.bo[buffer].modeline = "wipe", false, false
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer })
  local known = api.nvim_list_wins()
  local window = api.nvim_open_win(buffer, false, { split = side, win = -1, style = "minimal" })
  vim.wo[window].wrap, vim.wo[window].linebreak, vim.wo[window].statusline = true, true, "Question"
  local rows = api.nvim_win_text_height(window, {}).all
  api.nvim_win_set_height(window, math.min(rows, math.floor(vim.o.lines * 0.4)))
  function state.close(withdrawn)
    -- vim.ui has no way to close a picker, but a floating window that has taken the focus since is the picker's.
    local focused = api.nvim_get_current_win()
    if withdrawn and not vim.list_contains(known, focused) and api.nvim_win_get_config(focused).relative ~= "" then
      vim.cmd.stopinsert()
      pcall(api.nvim_win_close, focused, true)
    end
    pcall(api.nvim_win_close, window, true)
  end
  return window, rows > vim.o.lines / 4
end

local function select(dialog, state, reply)
  local function chosen(_, index) reply(index and { indices = { index - 1 } } or vim.NIL) end
  local items = vim.deepcopy(dialog.items)
  for index, item in ipairs(items) do -- The built-in list and most pickers number their rows themselves.
    item.label = item.label:gsub("^(%[?[ x]?%]? ?)" .. index .. "%. ", "%1")
  end
  if is_builtin(vim.ui.select) then
    local picked
    local keys = run_builtin(state, function()
      vim.ui.select(items, { prompt = heading(dialog), format_item = in_full }, function(_, index) picked = index end)
    end)
    -- It reports a number that is not in the list as a dismissal.
    if not picked and keys:match("%d[\r\n]$") then return state.again() end
    return chosen(nil, picked)
  end
  local detailed = vim.tbl_filter(function(item) return item.description or item.preview end, dialog.items)
  local window, overflows =
    show_text(state, "above", table.concat({ heading(dialog), unpack(vim.tbl_map(in_full, detailed)) }, "\n"))
  if overflows then table.insert(items, READ_ALL) end
  local options =
    { prompt = dialog.title, kind = "ask-sidecar", format_item = function(item) return one_line(summary(item)) end }
  vim.ui.select(
    items,
    options,
    vim.schedule_wrap(function(item, index)
      if not index or index <= #dialog.items or not api.nvim_win_is_valid(window) then return chosen(item, index) end
      api.nvim_set_current_win(window)
      vim.cmd("resize")
      api.nvim_create_autocmd("WinClosed", { pattern = tostring(window), once = true, callback = state.again })
    end)
  )
end

local function input(dialog, state, reply)
  local function typed(text) reply(text and { text = text } or vim.NIL) end
  local text = heading(dialog) .. after("\nFor example: ", dialog.placeholder)
  if is_builtin(vim.ui.input) then
    local entered
    run_builtin(state, function()
      vim.ui.input({ prompt = text .. "\n> ", default = dialog.value }, function(value) entered = value end)
    end)
    return typed(entered)
  end
  show_text(state, "below", text) -- Text boxes tend to float at the top.
  vim.ui.input(
    { prompt = dialog.title .. " ", default = dialog.value and one_line(dialog.value) },
    vim.schedule_wrap(typed)
  )
end

return { ["dialog/select"] = select, ["dialog/input"] = input }
