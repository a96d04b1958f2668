vim.api.nvim_create_user_command(
  "AskDemo",
  function() require("ask-sidecar.demo")() end,
  { desc = "Try every kind of question, with no model" }
)

vim.api.nvim_create_user_command(
  "AskShow",
  function() require("ask-sidecar").show() end,
  { desc = "Show the question that waits" }
)

vim.api.nvim_create_user_command(
  "AskWaiting",
  function() require("ask-sidecar").list_waiting() end,
  { desc = "List the questions that wait, and take one out of turn" }
)
