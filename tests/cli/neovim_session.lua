-- Edits the open file through Neovim's own client, and writes what it saw to seen.json. See neovim_test.py.
local seen = {}

local function wait_for(what, test)
  assert(vim.wait(60000, test, 10), "no " .. what)
end

local function go_to(pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern, "c") > 0, "no " .. pattern)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function session()
  vim.o.hidden = true
  local buffer = vim.api.nvim_get_current_buf()
  local client = vim.lsp.start_client({
    cmd = { vim.env.PFL, "lsp" },
    root_dir = vim.fn.getcwd(),
    flags = { debounce_text_changes = 0 },
    on_exit = function(status) seen.status = status end,
  })
  vim.lsp.buf_attach_client(buffer, client)

  wait_for("diagnostics", function() return #vim.diagnostic.get(buffer) > 0 end)
  local problem = vim.diagnostic.get(buffer)[1]
  seen.problem = { problem.message, vim.fn.getline(problem.lnum + 1):sub(problem.col + 1, problem.end_col) }

  -- The menu needs Insert mode, which a script cannot stay in, so its first item is put in from here.
  vim.api.nvim_buf_set_text(buffer, problem.lnum, problem.col + #"hö", problem.lnum, problem.end_col, { "" })
  vim.api.nvim_win_set_cursor(0, { problem.lnum + 1, problem.col + #"hö" })
  local answer = vim.lsp.buf_request_sync(buffer, "textDocument/completion", vim.lsp.util.make_position_params(), 60000)
  local menu = vim.lsp.util.text_document_completion_list_to_complete_items(answer[client].result, "hö")
  seen.menu = vim.tbl_map(function(item) return item.word end, menu)
  vim.lsp.util.apply_text_edits({ menu[1].user_data.nvim.lsp.completion_item.textEdit }, buffer, "utf-16")
  wait_for("end of the error", function() return #vim.diagnostic.get(buffer) == 0 end)

  go_to("wachse")
  vim.lsp.buf.hover()
  wait_for("hover", function() return #vim.api.nvim_list_wins() > 1 end)
  local popup = vim.api.nvim_list_wins()[2]
  seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, true), "\n")
  vim.api.nvim_win_close(popup, true)

  go_to("höhe")
  vim.lsp.buf.definition()
  wait_for("jump", function() return vim.api.nvim_get_current_buf() ~= buffer end)
  seen.definition = { vim.fn.expand("%:t"), vim.fn.getline("."):sub(vim.fn.col(".")) }
  vim.api.nvim_set_current_buf(buffer)

  go_to("höhe")
  vim.lsp.buf.rename("größe")
  wait_for("rename", function() return text():find("größe") ~= nil end)
  vim.lsp.buf.formatting_sync(nil, 60000)
  vim.cmd("silent wall")

  vim.lsp.stop_client(client)
  wait_for("exit", function() return seen.status ~= nil end)
end

local succeeded, failure = pcall(session)
seen.failure = not succeeded and failure or nil
vim.fn.writefile({ vim.fn.json_encode(seen) }, "seen.json")
vim.cmd("qall!")
