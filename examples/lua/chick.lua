-- Plays the chick through LuaJIT's FFI, with nothing but the header and the library.
-- From the repository root: luajit examples/lua/chick.lua [PATH_OF_THE_LIBRARY]
local ffi = require("ffi")

-- The FFI has no preprocessor, and the declarations need none.
local header = assert(io.open("include/fsm/fsm.h")):read("*a")
header = header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""):gsub("FSM_C_API", "")
ffi.cdef(header)
local fsm = ffi.load(arg[1] or "libfsm")

local function check(result)
  if result < fsm.FSM_NONE then error(ffi.string(fsm.fsm_last_error()), 2) end
  return result
end

assert(fsm.fsm_abi_version() == fsm.FSM_ABI_VERSION, "the header and the library differ")

local handle = ffi.new("fsm_handle[1]")
check(fsm.fsm_chart_load("examples/charts/chick.scxml", nil, handle))
local chart = handle[0]

local seed = ffi.new("uint64_t[1]", 7)
local options = ffi.new("fsm_machine_options", { seed = seed, chart = chart })
options.size = ffi.sizeof(options)
check(fsm.fsm_create(options, handle))
local chick = handle[0]

local age, hours = check(fsm.fsm_variable_id(chick, "age")), ffi.new("double[1]")
check(fsm.fsm_start(chick))
local last
while check(fsm.fsm_is_finished(chick)) == 0 do
  check(fsm.fsm_update(chick, 1))
  local state = check(fsm.fsm_current(chick))
  if state ~= last then
    check(fsm.fsm_get(chick, age, hours))
    print(("hour %3d  %s"):format(hours[0], ffi.string(fsm.fsm_state_name(chick, state))))
  end
  last = state
end

check(fsm.fsm_destroy(chick))
check(fsm.fsm_chart_destroy(chart))
