// Names in parts. Mounting one is in building.cpp.
#include <fsm/fsm.h>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

int32_t fsm_part_state(fsm_handle handle, int32_t part, const char* name) {
  return with_catalog(handle, [=](const Catalog& self) {
    return self.part_state(to_state(part), required(name, "name")).id();
  });
}

int32_t fsm_part_variable(fsm_handle handle, int32_t part, const char* name) {
  return with_catalog(handle, [=](const Catalog& self) {
    return self.part_variable(to_state(part), required(name, "name")).id();
  });
}
