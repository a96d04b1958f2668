-- Lays a dialog out for vim.ui. The built-in prompts print any text. A plugin's picker takes single lines, so the
-- rest goes into a window above it. Each prompt fills in `state`: `blocking` while it holds the keyboard, or `close`.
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

--- Returns the text's window, and whether the text outgrows it.
local function show_above(state, text)
  local buffer = api.nvim_create_buf(false, true)
  api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(text, "\n"))
  vim.bo[buffer].bufhidden, vim.bo[buffer].modifiable, vim.bo[buffer].modeline = "wipe", false, false
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer })
  local known = api.nvim_list_wins()
  local window = api.nvim_open_win(buffer, false, { split = "above", win = -1, style = "minimal" })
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
  return window, rows > api.nvim_win_get_height(window)
end

local function select(dialog, state, reply)
  local function chosen(_, index) reply(index and { indices = { index - 1 } } or vim.NIL) end
  if is_builtin(vim.ui.select) then
    local rows, picked = {}, nil
    for index, item in ipairs(dialog.items) do
      rows[index] = in_full(item):gsub("^" .. index .. "%. ", "") -- It numbers the rows itself.
    end
    local keys = run_builtin(state, function()
      vim.ui.select(rows, { prompt = heading(dialog) }, function(_, index) picked = index end)
    end)
    -- It reports a number that is not in the list as a dismissal.
    if not picked and keys:match("%d[\r\n]$") then return state.again() end
    return chosen(nil, picked)
  end
  local detailed = vim.tbl_filter(function(item) return item.description or item.preview end, dialog.items)
  local window, overflows = show_above(state, table.concat({ heading(dialog), unpack(vim.tbl_map(in_full, detailed)) }, "\n"))
  local items = vim.list_extend(vim.list_slice(dialog.items), overflows and { READ_ALL } or {})
  local options = { prompt = dialog.title, kind = "ask-sidecar", format_item = function(item) return one_line(summary(item)) end }
  vim.ui.select(items, options, vim.schedule_wrap(function(item, index)
    if not index or index <= #dialog.items or not api.nvim_win_is_valid(window) then return chosen(item, index) end
    api.nvim_set_current_win(window)
    vim.cmd("resize")
    api.nvim_create_autocmd("WinClosed", { pattern = tostring(window), once = true, callback = state.again })
  end))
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
  show_above(state, text)
  vim.ui.input({ prompt = dialog.title .. " ", default = dialog.value and one_line(dialog.value) }, vim.schedule_wrap(typed))
end

return { ["dialog/select"] = select, ["dialog/input"] = input }
