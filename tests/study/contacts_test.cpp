// What is refused in contacts, slips and reflections.
#include "support/refusals.hpp"

namespace stiction::test {
namespace {

Verdict is_refused(Settings change, const Words& words) {
  change.insert(change.begin(), {"model", R"json({
    "type": "mechanical", "coordinates": ["x", "z"], "potential": "z", "initial": {"z": 1},
    "inputs": {"ground": {"filter": "kanai-tajimi", "S0": 1, "omega": 1, "zeta": 0.5}},
    "contacts": [{"name": "floor", "gap": "z", "slip": "x_dot", "friction": 0.3}]})json"});
  return refused(change, words);
}

Verdict has_bad(const std::string& key, const std::string& value, Words words) {
  words.push_back("contacts[0]." + key);
  return is_refused({{"model.contacts.0." + key, value}}, words);
}

TEST(Contacts, BadInputIsRefusedByName) {
  EXPECT_TRUE(has_bad("restitution", "1.2", {"restitution", "from 0 to 1"}));
  EXPECT_TRUE(has_bad("restitution", "-0.1", {"restitution"}));
  EXPECT_TRUE(has_bad("gap", "z - 1.5", {"gap starts at -0.5"}));
  EXPECT_TRUE(has_bad("gap", "z - x_dot", {"gap", "x_dot"}));
  EXPECT_TRUE(has_bad("gap", "z - ground", {"gap", "filtered"}));
  EXPECT_TRUE(has_bad("gap", "z >= 0", {"not a condition"}));
  EXPECT_TRUE(has_bad("gap", "z - if(x < 1, 0.8, 0)", {"jumps"}));
  EXPECT_TRUE(has_bad("gap", "z - if(t < 1, 0.8, 0)", {"jumps"}));
  EXPECT_TRUE(has_bad("gap", "1 + t", {"no coordinate"}));
  for (const char* slip : {"x_dot^2", "abs(x_dot)", "x_dot*z_dot", "x", "x_dot + sign(x_dot)"})
    EXPECT_TRUE(has_bad("slip", slip, {"linear"})) << slip;
  EXPECT_TRUE(has_bad("friction", "-1", {"negative"}));
  EXPECT_TRUE(has_bad("static", "-1", {"negative"}));
  EXPECT_TRUE(is_refused({{"scheme", "baoab"}}, {"moreau"}));
  EXPECT_TRUE(is_refused({{"observe.a", "impacts(flor)"}}, {"no contact", "floor"}));
  EXPECT_TRUE(is_refused({{"model.contacts", R"([{"gap": "z + i for i in 1..65"}])"}}, {"64"}));
  EXPECT_TRUE(is_refused({{"model.laws", R"([{"law": "box", "on": "x_dot", "upper": 1}])"}},
                         {"laws[0]", "moreau"}));
}

TEST(Slips, InAnSdeModelAreOneVariablePlusAnOffset) {
  EXPECT_TRUE(accepted({{"model.laws.0.on", "k*sin(t) - v"}}));
  for (const char* slip : {"v - x", "2*v", "v^2"})
    EXPECT_TRUE(refused("model.laws.0.on", slip, {"laws[0].on", "linear"})) << slip;
}

TEST(Reflections, NeedAUniqueSolution) {
  const auto with = [](const std::string& matrix) {
    return Settings{
        {"model.laws",
         R"([{"law": "box", "on": ["x", "v"], "lower": 0, "reflection": )" + matrix + "}]"}};
  };
  EXPECT_TRUE(accepted(with("[[1, 3], [-0.3, 1]]")));
  EXPECT_TRUE(refused(with("[[1, 3], [-0.4, 1]]"), {"reflection", "unique"}));
  EXPECT_TRUE(refused(with("[[-1, 0], [0, 1]]"), {"reflection", "positive diagonal"}));
  EXPECT_TRUE(refused(with("[[1, 0]]"), {"reflection", "Give 2"}));
}

}  // namespace
}  // namespace stiction::test
