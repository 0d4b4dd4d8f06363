#include "host/model/inputs.hpp"

namespace stiction::model {
void read_inputs(Scope&, const Field& inputs) { inputs.fail("not built"); }
}  // namespace stiction::model
