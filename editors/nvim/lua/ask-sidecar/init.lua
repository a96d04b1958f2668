local dialogs = require("ask-sidecar.dialogs")
local pending = require("ask-sidecar.pending")
local waiting = require("ask-sidecar.waiting")

local MAX_DEATHS, HEALTHY_MS, START_MS = 3, 30000, 20000
local built = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h:h:h") .. "/dist/cli.js"
local cmd = vim.uv.fs_stat(built) and { "node", built, "serve", "--stdio" } or { "ask-sidecar", "serve", "--stdio" }
local inherited_socket = vim.env.ASK_SIDECAR_SOCKET
local M, deaths, sidecar, socket, failure = {}, 0, nil, nil, nil

local function warn(message) vim.notify("ask-sidecar: " .. message, vim.log.levels.WARN) end

local function give_up(cause)
  deaths, failure, vim.env.ASK_SIDECAR_SOCKET = 0, cause, inherited_socket
end

-- Chosen here where possible, so that a terminal that opens before the sidecar has answered gets it too.
local function first_socket()
  local path = vim.fn.tempname() .. "/ask.sock"
  return vim.fn.has("win32") == 0 and #path < 100 and path or nil
end

-- Only an ask with a key is saved for `ask-sidecar history`.
local function new_key()
  return (vim.uv.random(16):gsub(".", function(byte) return ("%02x"):format(byte:byte()) end))
end

local function start()
  if sidecar then return sidecar end
  if vim.fn.executable(cmd[1]) == 0 then
    return give_up(
      ("`%s` was not found. Install it, or name the sidecar's command with setup({ cmd = … })."):format(cmd[1])
    )
  end
  -- On Windows npm installs a .cmd file, which is found only by its full name.
  if vim.fn.has("win32") == 1 then cmd = { vim.fn.exepath(cmd[1]), unpack(cmd, 2) } end
  local born, rpc, ok = vim.uv.now(), nil, nil
  ok, rpc = pcall(require("ask-sidecar.rpc"), cmd, {
    message = function(message)
      if message.id then return dialogs.show(message, rpc) end
      if message.method == "$/cancelRequest" then dialogs.withdraw(message.params.id) end
      if message.method == "attention" then dialogs.attend(message.params) end
      if message.method == "waiting/changed" then dialogs.follow_queue(message.params) end
      if message.method == "warning" then vim.schedule_wrap(warn)(message.params.message) end
    end,
    exit = function(cause)
      dialogs.withdraw()
      waiting.follow(nil)
      pending.clear()
      vim.schedule(function()
        sidecar, deaths = nil, vim.uv.now() - born > HEALTHY_MS and 1 or deaths + 1
        -- Started again at once, since agents in terminals may be waiting at its socket.
        if deaths < MAX_DEATHS and rpc.server and vim.v.exiting == vim.NIL then return start() end
        give_up("The sidecar stopped: " .. cause)
        warn(failure)
      end)
    end,
  })
  if not ok then return give_up("The sidecar could not start: " .. rpc) end

  socket = socket or first_socket()
  sidecar, failure, vim.env.ASK_SIDECAR_SOCKET = rpc, nil, socket
  local hello = {
    protocolVersion = 1,
    client = { name = "Neovim" },
    presents = "dialogs",
    fullPreviews = true,
    masksSecrets = true,
    reportsVisibility = true,
    listsWaiting = true,
    listsPending = true,
    socket = socket,
  }
  rpc.request("initialize", hello, function(err, result)
    if err then return rpc.kill(err.message) end
    if not result.keyTimes then return rpc.kill("it is older than this plugin. Update it.") end
    require("ask-sidecar.keys").times = result.keyTimes
    rpc.server, socket, vim.env.ASK_SIDECAR_SOCKET = result.server, result.socket, result.socket
  end)
  vim.defer_fn(function()
    if not rpc.server then rpc.kill("it did not answer. Does its command end in `serve --stdio`?") end
  end, START_MS)
  return rpc
end

--- Starts the sidecar, so that agents in terminals and jobs can ask.
---@param options? { cmd?: string[] }
function M.setup(options)
  local given = options and options.cmd or cmd
  assert(
    vim.islist(given) and #given > 0,
    'ask-sidecar: cmd must be a list, like { "ask-sidecar", "serve", "--stdio" }'
  )
  cmd = given
  if not start() then warn(failure) end
end

--- Neovim's terminal belongs to the process of its interface, and not to the one that runs this code.
local function terminal_process()
  for _, ui in ipairs(vim.api.nvim_list_uis()) do
    local attributes = ui.stdout_tty and vim.tbl_get(vim.api.nvim_get_chan_info(ui.chan), "client", "attributes")
    local pid = attributes and tonumber(attributes.pid)
    if pid then return { pid = pid } end
  end
end

--- Asks the user. The callback runs once, with an error or a result.
---@param call table|string the arguments of `ask_user`, as a table or as JSON
---@param callback fun(err?: { message: string, code?: integer, data?: table }, result?: { text: string, details: table })
---@return fun() cancel withdraws the questions; the result is then `interrupted`
function M.ask(call, callback)
  assert(vim.is_callable(callback), "ask-sidecar: ask(call, callback) needs a callback")
  local rpc = start()
  if not rpc then
    vim.schedule_wrap(callback)({ message = failure })
    return function() end
  end
  local params = { arguments = call, key = new_key(), shownAs = { name = "Neovim", cwd = vim.uv.cwd() } }
  params.process = terminal_process()
  local id = rpc.request("ask", params, function(err, result)
    callback(err, result)
    if result then rpc.send({ method = "ask/ack", params = { key = params.key } }) end
  end)
  return function() rpc.send({ method = "$/cancelRequest", params = { id = id } }) end
end

--- Shows the question that waits, as `:AskShow` does.
function M.show() dialogs.show_again(sidecar) end

--- Lists the questions that wait, to take one out of turn, as `:AskWaiting` does.
function M.list_waiting() dialogs.list_waiting(sidecar) end

--- What `:checkhealth` reports, and for a status line, how many questionnaires are `pending`.
function M.status()
  return {
    cmd = cmd,
    pid = sidecar and sidecar.pid,
    server = sidecar and sidecar.server,
    socket = socket,
    failure = failure,
    pending = waiting.count_pending(),
  }
end

--- For the plugin's own commands: starts the sidecar if need be, and gives the status once it has answered or failed.
function M._wait_for_sidecar()
  if not sidecar then M.setup() end
  vim.wait(START_MS + 5000, function() return M.status().server or failure end)
  return M.status()
end

return M
