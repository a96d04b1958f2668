-- The text of boxes that the user left for the waiting list, by questionnaire. The sidecar has only what was sent.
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

--- All that is left of a questionnaire that has ended.
function M.take_all(id)
  local texts = vim.tbl_values(kept[id] or {})
  kept[id] = nil
  return table.concat(texts, " ")
end

return M
