-- The text of boxes that the user left for the list or for later, by questionnaire. The sidecar has only what was sent.
local M, kept = {}, {}

--- A box that starts from other text has been written elsewhere since, and what was left must not replace that.
local function name_of(box) return (box.field or box.title) .. "\n" .. (box.value or "") end

function M.keep(id, box, text)
  if box.secret or text == "" or text == box.value then return end
  vim.fn.histadd("input", text)
  kept[id] = vim.tbl_extend("force", kept[id] or {}, { [name_of(box)] = text })
end

function M.take(id, box)
  local texts, name = kept[id] or {}, name_of(box)
  local text = texts[name]
  texts[name] = nil
  return text
end

--- All that is left of a questionnaire that has closed, and a function that puts it back.
function M.take_all(id)
  local texts = kept[id] or {}
  kept[id] = nil
  local function put_back() kept[id] = vim.tbl_extend("keep", kept[id] or {}, texts) end
  return table.concat(vim.tbl_values(texts), " "), put_back
end

return M
