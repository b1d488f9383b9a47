// Constants, shared values and symbols.
#include <fsm/fsm.h>
#include <fsm/values.hpp>

#include "convert.hpp"
#include "handles.hpp"

using namespace fsm;
using namespace fsm::capi;

namespace {

static_assert(FSM_TYPE_SYMBOL == static_cast<int>(VariableType::symbol));
static_assert(FSM_CONSTANT_SINGLE == static_cast<int>(ConstantKind::single));
static_assert(FSM_CONSTANT_TABLE == static_cast<int>(ConstantKind::table));
static_assert(FSM_CONSTANT_LIST == static_cast<int>(ConstantKind::list));

template <class Call>
int32_t with_constant(fsm_handle handle, int32_t constant, const Call& call) {
  return with_catalog(handle, [&](const Catalog& self) {
    return call(self.constant_info(to_id<ConstantId>(constant, "constant")));
  });
}

}  // namespace

int32_t fsm_variable_is_shared(fsm_handle handle, int32_t variable) {
  return with_catalog(handle, [=](const Catalog& self) {
    return self.variable_info(to_variable(variable)).is_shared;
  });
}

int32_t fsm_constant_type(fsm_handle handle, int32_t constant) {
  return with_constant(handle, constant, [](const ConstantInfo& info) { return info.type; });
}

int32_t fsm_constant_value(fsm_handle handle, int32_t constant, double* value) {
  return with_constant(handle, constant, [=](const ConstantInfo& info) {
    output(value, "value") = info.value;
    return info.kind;
  });
}

int32_t fsm_constant_entries(fsm_handle handle, int32_t constant, fsm_table_entry* entries,
                             int32_t capacity) {
  return with_constant(handle, constant, [=](const ConstantInfo& info) {
    return write_list(info.entries, entries, capacity, [](const ConstantInfo::Entry& entry) {
      return fsm_table_entry{entry.value, entry.key};
    });
  });
}

int32_t fsm_constant_text(fsm_handle handle, int32_t constant, char* text, int32_t capacity) {
  return with_constant(handle, constant, [=](const ConstantInfo& info) {
    return write_text(info.text, text, capacity);
  });
}

int32_t fsm_symbol_data(fsm_handle handle, int32_t symbol, double* data) {
  return with_catalog(handle, [=](const Catalog& self) {
    output(data, "data") = fsm::symbol(self.symbol_name(to_id<SymbolId>(symbol, "symbol")));
  });
}

int32_t fsm_symbol_in(fsm_handle handle, double data) {
  return with_catalog(handle, [=](const Catalog& self) { return self.symbol_in(data).id(); });
}

int32_t fsm_add_shared(fsm_machine machine, const char* name, double initial, int32_t type) {
  return with_system(machine, [=](FSMSystem& self) {
    return self.add_shared(required(name, "name"), initial, to_variable_type(type));
  });
}

int32_t fsm_add_symbol_variable(fsm_machine machine, const char* name, const char* symbol,
                                int32_t is_shared) {
  return with_system(machine, [=](FSMSystem& self) {
    const fsm::Name variable = required(name, "name");
    const fsm::Name initial = required(symbol, "symbol");
    return is_shared != 0 ? self.add_shared(variable, initial)
                          : self.add_variable(variable, initial);
  });
}

int32_t fsm_add_constant(fsm_machine machine, const char* name, const char* expression) {
  return with_system(machine, [=](FSMSystem& self) {
    self.add_constant(required(name, "name"), required(expression, "expression"));
  });
}

int32_t fsm_add_symbol(fsm_machine machine, const char* name) {
  return with_system(machine,
                     [=](FSMSystem& self) { return self.add_symbol(required(name, "name")); });
}

int32_t fsm_crowd_get_shared(fsm_crowd crowd, int32_t variable, double* value) {
  return with_crowd(
      crowd, [=](const Crowd& self) { output(value, "value") = self.get(to_variable(variable)); });
}

int32_t fsm_crowd_set_shared(fsm_crowd crowd, int32_t variable, double value) {
  return with_crowd(crowd, [=](Crowd& self) { self.set(to_variable(variable), value); });
}
