-- JSON-RPC with a child process. vim.lsp.rpc would hide the ids of requests and the child's stderr, and on
-- Neovim 0.10 it holds back a cancellation for as long as the prompt that it cancels is open.

-- vim.json refuses half a surrogate pair, which is the only kind that the sidecar escapes.
local function decode(body)
  body = body:gsub("(\\+)ud[89a-f]%x%x", function(slashes) return #slashes % 2 == 1 and slashes .. "ufffd" or nil end)
  return vim.json.decode(body, { luanil = { object = true } })
end

--- `on.message` gets the child's requests and notifications, in a fast context. `on.exit` gets the cause in words.
return function(cmd, on)
  local rpc, pending, last_id, unread, killed_for, child, stopped = {}, {}, 0, "", nil, nil, nil

  function rpc.send(message)
    local body = vim.json.encode(vim.tbl_extend("error", message, { jsonrpc = "2.0" }))
    pcall(child.write, child, ("Content-Length: %d\r\n\r\n"):format(#body) .. body) -- If it is gone, its exit says so.
  end

  function rpc.request(method, params, callback)
    last_id = last_id + 1
    rpc.send({ id = last_id, method = method, params = params })
    pending[last_id] = vim.schedule_wrap(callback)
    if stopped then pending[last_id](stopped) end -- The plugin hears of the exit a moment later.
    return last_id
  end

  function rpc.kill(cause)
    if killed_for or child:is_closing() then return end -- By now its pid may be another process's.
    killed_for = cause
    child:kill("sigkill")
  end

  local function read(_, chunk)
    unread = unread .. (chunk or "")
    while true do
      local length, start = unread:match("Content%-Length: (%d+)\r\n\r\n()")
      if not length or #unread < start + length - 1 then return end
      local ok, message = pcall(decode, unread:sub(start, start + length - 1))
      unread = unread:sub(start + length)
      if not ok or type(message) ~= "table" then return rpc.kill("it sent something other than JSON-RPC") end
      if message.method then
        on.message(message)
      elseif pending[message.id] then
        pending[message.id](message.error, message.result)
        pending[message.id] = nil
      end
    end
  end

  -- Detached, the sidecar outlasts a killed Neovim long enough to save drafts. A sidecar that a batch file starts does so
  -- anyway, and would get a console window of its own if the batch file were detached.
  local is_batch = vim.list_contains({ ".cmd", ".bat" }, cmd[1]:sub(-4):lower())
  child = vim.system(cmd, { stdin = true, stdout = read, detach = not is_batch }, function(exit)
    local ending = exit.signal ~= 0 and "it was killed by signal " .. exit.signal or "it exited with code " .. exit.code
    local cause = vim.trim((killed_for or ending) .. ". " .. (exit.stderr or ""):sub(-600))
    on.exit(cause)
    stopped = { message = "The sidecar stopped, and the user did not decline: " .. cause }
    for _, callback in pairs(pending) do
      callback(stopped)
    end
  end)
  rpc.pid = child.pid
  return rpc
end
