#include "rna/access.hh"
#include "rna/animation.hh"
#include "rna/storage.hh"
#include "support/support.hh"

#include <rapidcheck/gtest.h>

namespace horopter::rna {

namespace {

using test::fails_with;

enum class Finish : uint8_t { Matt, Gloss };

struct Paint {
  float3 color{0.5f};
  Finish finish = Finish::Matt;
  bool after_the_enum = true;
  float shine = 0.0f;
};

void describe(Builder<Paint> &type)
{
  type.named("paint");
  type.add("color", &Paint::color).color();
  type.add("finish", &Paint::finish).one_of({{"matt"}, {"gloss"}});
  type.add("shine", &Paint::shine).factor().only_if([](const void *paint) {
    return static_cast<const Paint *>(paint)->finish == Finish::Gloss;
  });
}

struct Layer {
  Box held;
  Overrides other;
  Links inputs;
};

void describe(Builder<Layer> &type)
{
  static const std::vector<const Type *> types{&type_of<Paint>()};
  type.add("type", &Layer::held).holding(types);
  type.add("other", &Layer::other);
  type.add("inputs", &Layer::inputs);
}

struct Room {
  float width = 3.0f;
  int2 tiles{4, 4};
  Path plan;
  Points outline{{0.0f, 1.0f}};
  float2 window_position{0.0f};
  Paint ceiling;
  Collection<Paint> walls;
  Collection<Layer> layers;
};

void describe(Builder<Room> &type)
{
  type.add("width", &Room::width).range(0.1, 50);
  type.add("tiles", &Room::tiles).at_least(1);
  type.add("plan", &Room::plan);
  type.add("outline", &Room::outline);
  type.add("window_position", &Room::window_position).cosmetic();
  type.add("ceiling", &Room::ceiling);
  type.add("walls", &Room::walls);
  type.add("layers", &Room::layers);
}

void assign(Room &room, std::string_view path, std::string_view text)
{
  set(ref(room), path, property(ref(room), path).parse(text));
}

Room read(std::string_view text)
{
  Room room;
  read_json(ref(room), Json::parse(text), {"/projects"});
  return room;
}

TEST(Paths, ReachFieldsThroughStructsAndNamesWithDots)
{
  Room room;
  room.walls.put("north", {});
  room.walls.put("north.001", {});
  assign(room, "tiles", "640x480");
  assign(room, "ceiling.finish", "Gloss");
  assign(room, "walls.north.001.color", " 1, 0.5 ,+0");
  EXPECT_EQ(room.tiles, int2(640, 480));
  EXPECT_EQ(room.ceiling.finish, Finish::Gloss);
  EXPECT_TRUE(room.ceiling.after_the_enum);
  EXPECT_EQ(room.walls.at("north.001").color, float3(1.0f, 0.5f, 0.0f));
  EXPECT_EQ(room.walls.at("north").color, float3(0.5f));
}

TEST(Paths, AWrongOneGetsTheNearestName)
{
  Room room;
  room.walls.put("north", {});
  EXPECT_TRUE(fails_with([&] { assign(room, "ceiling.colour", "1"); }, {"'ceiling.color'"}));
  EXPECT_TRUE(fails_with([&] { assign(room, "walls.nroth.color", "1"); }, {"'north'"}));
  EXPECT_TRUE(fails_with([&] { assign(room, "ceiling", "1"); }, {"group", "ceiling.color"}));
  EXPECT_FALSE(has_path(ref(room), "ceiling.shine"));
}

TEST(Values, AWrongOneGetsWhatIsAllowed)
{
  Room room;
  for (const char *text : {"51", "0", "nan", "inf", "", "3m", "1,2", "1e400"}) {
    EXPECT_TRUE(fails_with([&] { assign(room, "width", text); }, {"from 0.1 to 50"})) << text;
  }
  EXPECT_TRUE(fails_with([&] { assign(room, "tiles", "2.5,1"); }, {"2 whole numbers of 1 or more"}));
  EXPECT_TRUE(fails_with([&] { assign(room, "ceiling.finish", "glos"); }, {"matt, gloss", "'gloss'"}));
  EXPECT_EQ(room.width, 3.0f);
  assign(room, "width", "0.1");
  EXPECT_EQ(room.width, 0.1f);
}

RC_GTEST_PROP(Paths, AnyTextGivesAValueOrAUsageError, ())
{
  const auto word = rc::gen::element<std::string>("walls", "layers", "a", ".", ".", "color", "other",
                                                  "inputs", "type", "1", ",", "-", "e", "paint");
  const auto joined = [&] {
    return std::ranges::fold_left(*rc::gen::resize(8, rc::gen::container<std::vector<std::string>>(word)),
                                  std::string(), std::plus());
  };
  Room room = read(R"({"walls": {"a": {}, "a.a": {}}, "layers": {"a": {"type": "paint"}}})");
  const Room before = room;
  try {
    assign(room, joined(), joined());
  }
  catch (const UsageError &) {
    RC_ASSERT(equal(ref(room), ref(before)));
  }
}

TEST(Collection, AnEditLeavesCopiesAloneAndSharesTheRest)
{
  Room room;
  EXPECT_EQ(room.walls.add("wall", {}), "wall");
  EXPECT_EQ(room.walls.add("wall", {}), "wall.001");
  EXPECT_EQ(room.walls.add("wall.001", {}), "wall.002");
  const Room copy = room;
  assign(room, "walls.wall.002.color", "0");
  room.walls.remove("wall");
  EXPECT_EQ(room.walls.at("wall.002").color, float3(0.0f));
  EXPECT_EQ(copy.walls.at("wall.002").color, float3(0.5f));
  EXPECT_EQ(copy.walls.size(), 3);
  EXPECT_EQ(&room.walls.at("wall.001"), &copy.walls.at("wall.001"));
}

RC_GTEST_PROP(Collection, FollowsAPlainListThroughAnyEditsAndSoDoEarlierCopies, ())
{
  using List = std::vector<std::pair<std::string, float>>;
  Collection<Paint> walls;
  List list;
  const auto add = [&] { list.emplace_back(walls.add("wall", {}), 0.0f); };
  for (int count = *rc::gen::element(1, 127, 128, 129, 256, 300); count > 0; count--) {
    add();
  }
  std::vector<std::pair<Collection<Paint>, List>> versions;
  for (int step = 1; step <= 12 && !list.empty(); step++) {
    const auto chosen = list.begin() + *rc::gen::resize(100, rc::gen::inRange(0, walls.size()));
    const int action = *rc::gen::element(0, 1, 2, 3);
    if (action == 0) {
      add();
    }
    else if (action == 1) {
      walls.remove(chosen->first);
      list.erase(chosen);
    }
    else if (action == 2) {
      const std::string name = fmt::format("door {}", step);
      walls.rename(std::exchange(chosen->first, name), name);
    }
    else {
      walls.edit(chosen->first).shine = chosen->second = float(step);
    }
    versions.emplace_back(walls, list);
  }
  for (const auto &[kept, expected] : versions) {
    List found;
    for (const auto &[name, wall] : kept) {
      RC_ASSERT(kept.index_of(name) == int(found.size()));
      found.emplace_back(name, wall.shine);
    }
    RC_ASSERT(found == expected);
  }
}

TEST(Collection, StaysInOrderAsMostOfItIsRemoved)
{
  Collection<Paint> walls;
  std::vector<std::string> names;
  for (int step = 0; step < 1190; step++) {
    if (step < 400 || step % 4 == 0) {
      names.push_back(walls.add(fmt::to_string(step), {}));
      continue;
    }
    const auto chosen = names.begin() + (step < 700 ? 100 : step * 37 % std::ssize(names));
    walls.remove(*chosen);
    names.erase(chosen);
    ASSERT_EQ(walls.names(), names);
    ASSERT_TRUE(
        std::ranges::all_of(names, [&](const auto &name) { return names[walls.require(name)] == name; }));
  }
}

TEST(Hash, ChangesWithAllButCosmeticProperties)
{
  Room room = read(R"({"layers": {"a": {"type": "paint"}}})");
  std::set<uint64_t> hashes{hash(ref(room))};
  assign(room, "window_position", "5,5");
  EXPECT_TRUE(hashes.contains(hash(ref(room))));
  for (const char *path :
       {"width", "plan", "ceiling.color", "layers.a.color", "layers.a.other.color", "layers.a.inputs.x"}) {
    assign(room, path, "1");
    EXPECT_TRUE(hashes.insert(hash(ref(room))).second) << path;
  }
}

TEST(Storage, ReadsKeysInAnyOrderAndWritesEveryValue)
{
  const Room room = read(
      "\xef\xbb\xbf{\"plan\": \"../a b/é.png\",\r\n"
      R"("layers": {"top": {"other": {"color": [0, 0, 1]}, "shine": 0.1, "finish": "gloss", "type": "paint"}}})");
  EXPECT_EQ(room.plan, "/a b/é.png");
  EXPECT_EQ(room.layers.at("top").held.as<Paint>().shine, 0.1f);

  const std::string text = to_json(ref(room), "/projects").dump();
  for (const char *line :
       {R"("width": 3,)", R"("plan": "../a b/é.png")", R"("shine": 0.1)", R"("outline": [[0, 1]])"}) {
    EXPECT_TRUE(text.contains(line)) << line << " in " << text;
  }
  EXPECT_TRUE(equal(ref(read(text)), ref(room)));
}

TEST(Storage, ErrorsSayWhere)
{
  EXPECT_TRUE(
      fails_with([] { read(R"({"walls": {"a": {"colr": 1}}})"); }, {"walls.a.colr", "walls.a.color"}));
  EXPECT_TRUE(
      fails_with([] { read(R"({"walls": {"a": {"color": [1, 2]}}})"); }, {"walls.a.color", "3 numbers"}));
  EXPECT_TRUE(fails_with([] { read(R"({"walls": {"a": {}, "a": {}}})"); }, {"two are called 'a'"}));
  EXPECT_TRUE(
      fails_with([] { read(R"({"layers": {"a": {"type": "pant"}}})"); }, {"layers.a.type", "'paint'"}));
  EXPECT_TRUE(fails_with([] { read(R"({"layers": {"a": {}}})"); }, {"layers.a has no type"}));
  EXPECT_TRUE(fails_with([] { read("{\n\"width\": 3,\n}"); }, {"line 3"}));
  EXPECT_TRUE(fails_with([] { read(std::string(100000, '[')); }, {"nested"}));
}

RC_GTEST_PROP(Storage, FloatsComeBackExactly, (uint32_t bits))
{
  Room room;
  room.window_position.x = std::bit_cast<float>(bits * 2654435761U);
  RC_PRE(std::isfinite(room.window_position.x));
  RC_ASSERT(read(to_json(ref(room), {}).dump()).window_position.x == room.window_position.x);
}

RC_GTEST_PROP(Animation, FollowsAPlainMapThroughAnyEditsAndSoDoEarlierCopies, ())
{
  using Plain = std::map<std::string, std::map<float, float>>;
  const auto any = [](int count) { return *rc::gen::resize(100, rc::gen::inRange(0, count)); };
  Animation animation;
  Plain plain;
  std::vector<std::pair<Animation, Plain>> versions;
  for (int step = 0; step < 120; step++) {
    const std::string path = fmt::to_string(any(40));
    const auto frame = float(any(4));
    if (const int action = any(4); action == 0) {
      animation.set_curve(path, {});
      plain.erase(path);
    }
    else if (action == 1) {
      animation.set_curve(path, {{frame, 1.0f}, {2.0f, 2.0f}, {frame, 3.0f}});
      (plain[path] = {{2.0f, 2.0f}})[frame] = 3.0f;
    }
    else {
      animation.set_key(path, {frame, plain[path][frame] = float(step)});
    }
    if (step % 7 < 2) {
      versions.emplace_back(animation, plain);
    }
  }
  for (const auto &[kept, expected] : versions) {
    for (const std::string prefix : {"", "1", "25"}) {
      std::vector<std::string> paths;
      for (const auto &[path, keys] : expected) {
        Curve curve;
        for (const auto &[frame, value] : keys) {
          curve.push_back({frame, value});
        }
        RC_ASSERT(bool(*kept.find(path) == curve));
        if (path.starts_with(prefix)) {
          paths.push_back(path);
        }
      }
      RC_ASSERT(std::ranges::equal(std::views::keys(kept.curves(prefix)), paths));
    }
  }
}

TEST(Curve, HoldsMixesOrEases)
{
  const auto at = [](Interpolation how, double frame) {
    return std::get<float>(value_at({{0, 2.0f, how}, {8, 10.0f, how}}, frame));
  };
  EXPECT_EQ(at(Interpolation::Constant, 7.9), 2.0f);
  EXPECT_EQ(at(Interpolation::Constant, 8.0), 10.0f);
  EXPECT_EQ(at(Interpolation::Linear, 2.0), 4.0f);
  EXPECT_EQ(at(Interpolation::Smooth, 2.0), 2.0f + 8.0f * 5.0f / 32.0f);
  EXPECT_EQ(at(Interpolation::Linear, -5.0), 2.0f);
  EXPECT_EQ(at(Interpolation::Linear, 50.0), 10.0f);
}

TEST(Curve, SmoothKeysOnALineKeepTheirPace)
{
  const Curve curve{{0, 0.0f}, {1, 2.0f}, {5, 10.0f}, {6, 12.0f}};
  EXPECT_NEAR(std::get<float>(value_at(curve, 2.0)), 4.0f, 1e-6f);
}

RC_GTEST_PROP(Curve, SmoothNeverOvershoots, (const std::map<int8_t, int16_t> &keys))
{
  Curve curve;
  for (const auto &[frame, value] : keys) {
    curve.push_back({float(frame), float(value)});
  }
  for (size_t i = 1; i < curve.size(); i++) {
    const auto [least, most] =
        std::minmax(std::get<float>(curve[i - 1].value), std::get<float>(curve[i].value));
    for (const float t : {0.1f, 0.5f, 0.9f}) {
      const float value = std::get<float>(value_at(curve, mix(curve[i - 1].frame, curve[i].frame, t)));
      RC_ASSERT(value >= least && value <= most);
    }
  }
}

} // namespace

} // namespace horopter::rna
