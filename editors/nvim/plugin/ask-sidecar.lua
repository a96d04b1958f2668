vim.api.nvim_create_user_command("AskDemo", function()
  local call = vim.fn.readfile(vim.api.nvim_get_runtime_file("ask-sidecar-demo.json", false)[1])
  require("ask-sidecar").ask(table.concat(call), function(err, result)
    if err then return vim.notify(err.message, vim.log.levels.ERROR) end
    vim.notify("The model would read: " .. result.text)
  end)
end, { desc = "Answer three sample questions" })

vim.api.nvim_create_user_command(
  "AskShow",
  function() require("ask-sidecar").show() end,
  { desc = "Show the question that waits" }
)
