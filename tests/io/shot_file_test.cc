#include "io/default_rig.hh"
#include "kernel/document.hh"
#include "kernel/objects.hh"
#include "rna/access.hh"

#include <rapidcheck/gtest.h>

#include "files.hh"

namespace horopter::io {

namespace {

using test::fails_with;

struct Shots : testing::Test {
  test::TemporaryFolder folder;
  test::Warnings warnings;
  Path path = folder / "shots/a 100% #1.hshot";

  Path write_set(const std::string &more_nodes = {}, const std::string &color = "1, 0, 0") const
  {
    return write_gltf(folder / "sets/stage.gltf", fmt::format(R"(
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}],
        "materials": [{{"name": "Paint", "pbrMetallicRoughness": {{"baseColorFactor": [{}, 1]}}}}],
        "cameras": [{{"perspective": {{"yfov": 1}}}}],
        "nodes": [{{"name": "Flat.001", "mesh": 0, "children": [1]}}, {{"name": "Eye", "camera": 0}}, {{"name": "Prop", "mesh": 0}} {}])",
                                                              color, more_nodes));
  }

  dna::Shot saved_and_read(const dna::Shot &shot) const
  {
    write_shot(shot, path);
    return read_shot(path).shot;
  }

  void read_text(const std::string &text) const
  {
    write_file(path, text);
    read_shot(path);
  }
};

void run(dna::Shot &shot, const std::vector<std::string> &assignments)
{
  for (const std::string &text : assignments) {
    kernel::assign(shot, kernel::Assignment::parse(text));
  }
}

TEST_F(Shots, HoldEverySettingButOnlyTheChangesToAScene)
{
  dna::Shot shot = imported(write_set());
  run(shot, {"materials.Paint.roughness=0.25"});
  write_shot(shot, path);
  const rna::Json json = rna::Json::parse(read_file(path));
  EXPECT_EQ(json["sources"]["stage"]["path"].text(), "../sets/stage.gltf");
  EXPECT_EQ(json["render"]["max_bounces"].integer(), shot.render.max_bounces);
  EXPECT_EQ(json["objects"]["Eye"]["camera"]["stereo"]["pivot"].text(), "center");
  EXPECT_TRUE(json["materials"] == rna::Json::parse(R"({"Paint": {"roughness": 0.25}})"));
  EXPECT_FALSE(json["objects"]["Prop"]);
}

TEST_F(Shots, MoveWithTheirFolder)
{
  write_shot(imported(write_set()), folder / "sets/stage.hshot");
  std::filesystem::rename(folder / "sets", folder / "moved é");
  EXPECT_EQ(corners(read_shot(folder / "moved é/stage.hshot").shot).size(), 6U);
}

TEST_F(Shots, KeepTheirOwnWorkWhenTheSceneChanges)
{
  dna::Shot shot = imported(write_set(R"(, {"name": "Extra", "mesh": 0})"));
  shot.objects.put("Crane", {.type = dna::ObjectType::Camera});
  kernel::remove_object(shot, "Prop");
  run(shot, {"scene.camera=Crane", "camera.lens@1=20", "camera.lens@9=40", "materials.Paint.roughness=0.25",
             "objects.Extra.location@3=1,2,3", "objects.Extra.scale=2,2,2"});
  EXPECT_FALSE(has_stale_sources(shot));

  const Path set = write_set(R"(, {"name": "Crane", "mesh": 0})", "0, 1, 0");
  std::filesystem::last_write_time(set, std::filesystem::last_write_time(set) + std::chrono::seconds(1));
  ASSERT_TRUE(has_stale_sources(shot));
  shot = reload_sources(shot);
  EXPECT_FALSE(has_stale_sources(shot));
  EXPECT_EQ(shot.materials.at("Paint").base_color, float3(0, 1, 0));
  EXPECT_EQ(shot.materials.at("Paint").roughness, 0.25f);
  EXPECT_EQ(kernel::get(shot, "camera.lens", 5), rna::Value(30.0f));
  EXPECT_EQ(shot.objects.at("Crane.001").type, dna::ObjectType::Mesh);
  EXPECT_FALSE(shot.objects.contains("Prop"));
  ASSERT_EQ(warnings.messages.size(), 1U);
  EXPECT_TRUE(warnings.messages[0].contains("'Extra'"));

  write_set(R"(, {"name": "Extra", "mesh": 0})");
  shot = saved_and_read(shot);
  EXPECT_TRUE(near(corners(shot).at(4), {3, 2, 3}));
}

TEST_F(Shots, NoticeChangesToTheFilesBesideAScene)
{
  const Path set = write_set();
  dna::Shot shot = imported(set);
  std::filesystem::last_write_time(Path(set).replace_extension(".bin"), {});
  EXPECT_TRUE(has_stale_sources(shot));

  const Path tile = Path(set).replace_filename("tile.obj");
  write_file(tile, "mtllib tile.mtl\nusemtl Clay\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  shot = imported(tile);
  EXPECT_FALSE(has_stale_sources(shot));
  write_file(Path(tile).replace_extension(".mtl"), "newmtl Clay\nKd 1 0 0\nmap_Kd clay.png\n");
  ASSERT_TRUE(has_stale_sources(shot)) << "a missing file has come";
  shot = reload_sources(shot);
  EXPECT_EQ(shot.materials.at("Clay").base_color, float3(1, 0, 0));
  EXPECT_FALSE(has_stale_sources(shot));
  write_file(Path(tile).replace_filename("clay.png"), "");
  EXPECT_TRUE(has_stale_sources(shot));
}

TEST_F(Shots, WhoseSceneHasMovedLoseNothingUntilItIsFound)
{
  dna::Shot shot = imported(write_set(R"(, {"name": "Extra", "mesh": 0})"));
  shot.objects.put("Own", {.type = dna::ObjectType::Shape, .parent = "Flat.001", .material = "Paint"});
  kernel::duplicate_object(shot, "Prop");
  kernel::remove_object(shot, "Prop");
  // That fit is the default, which a stand-in would take for no change.
  run(shot, {"materials.Paint.roughness=0.25", "materials.Paint.metallic@2=0", "camera.sensor_fit=auto",
             "camera.lens@3=20", "objects.Flat.001.location@3=1,2,3", "objects.Extra.scale=2,2,2",
             "world.image=" + (folder / "sky.hdr").string()});
  write_shot(shot, path);
  std::filesystem::rename(folder / "sets", folder / "moved");

  dna::Shot lost = read_shot(path).shot;
  EXPECT_TRUE(fails_with([&] { lost.require_scenes(); }, {"stage.gltf", "sources.stage.path"}));
  EXPECT_FALSE(has_stale_sources(lost));
  const std::vector<std::string> changes{"render.samples=7", "materials.Paint.ior=2",
                                         "objects.Own.location=1,1,1"};
  run(lost, changes);
  path = folder / "elsewhere/deeper/b.hshot";
  lost = saved_and_read(lost);

  const std::vector<std::string> relink{"sources.stage.path=" + (folder / "moved/stage.gltf").string()};
  run(lost, relink);
  ASSERT_TRUE(has_stale_sources(lost));
  const dna::Shot found = reload_sources(lost);
  run(shot, changes);
  run(shot, relink);
  EXPECT_TRUE(found == shot && !found.unlinked);
  EXPECT_EQ(found.materials.at("Paint").base_color, float3(1, 0, 0));
  EXPECT_TRUE(warnings.messages.empty());
}

TEST_F(Shots, KeepTheKeyframesOfAnObjectThatHasLeftItsScene)
{
  dna::Shot shot = imported(write_set(R"(, {"name": "Prop.001", "mesh": 0})"));
  run(shot, {"objects.Prop.001.location@3=1,2,3"});
  write_set();
  shot = saved_and_read(shot);
  EXPECT_EQ(warnings.messages.size(), 1U);
  write_set(R"(, {"name": "Prop.001", "mesh": 0})");
  EXPECT_TRUE(near(corners(saved_and_read(shot)).back(), {1, 2, 4}));
}

TEST_F(Shots, KeepTheirChangesWhileAMaterialAndTheCameraGoByOtherNames)
{
  const Path set = write_set();
  const std::string original = read_file(set);
  dna::Shot shot = imported(set);
  // glTF's default for metallic is 1, and a material's own is 0.
  run(shot, {"materials.Paint.base_color=0,1,0", "materials.Paint.metallic=0", "camera.lens=80"});
  write_shot(shot, path);

  std::string renamed = original;
  renamed.replace(renamed.find("Paint"), 5, "Gloss").replace(renamed.find("Eye"), 3, "Cam");
  write_file(set, renamed);
  shot = read_shot(path).shot;
  EXPECT_EQ(shot.scene.camera, "Cam");
  ASSERT_EQ(warnings.messages.size(), 2U);
  EXPECT_TRUE(warnings.messages[0].contains("material 'Paint'")) << warnings.messages[0];
  EXPECT_TRUE(warnings.messages[1].contains("now 'Cam'")) << warnings.messages[1];
  write_shot(shot, path);

  write_file(set, original);
  shot = read_shot(path).shot;
  EXPECT_EQ(shot.scene.camera, "Eye");
  EXPECT_EQ(shot.camera()->camera.lens, 80.0f);
  const dna::Material &paint = shot.materials.at(shot.objects.at("Prop").part_materials.at(0));
  EXPECT_EQ(paint.base_color, float3(0.0f, 1.0f, 0.0f));
  EXPECT_EQ(paint.metallic, 0.0f);
}

TEST_F(Shots, ForgetACameraThatHasLeftItsSceneOnlyIfNobodyChangedIt)
{
  const auto outlives_its_scene = [&](const std::vector<std::string> &changes,
                                      const std::string &by_hand = "0.25") {
    dna::Shot shot = imported(write_set(R"(, {"name": "Spare", "camera": 0})"));
    shot.objects.put("Flag", {});
    run(shot, {"scene.camera=Eye", "objects.Spare.camera.stereo.interocular_distance=0.25",
               "objects.Spare.camera.parallax.near_distance=2"});
    note_default_rig(shot, "Spare");
    const dna::Shot read = saved_and_read(saved_and_read(shot));
    EXPECT_TRUE(read == shot);
    run(shot = read, changes);
    write_shot(shot, path);
    std::string text = read_file(path);
    write_file(path, text.replace(text.find("0.25"), 4, by_hand));
    write_set();
    return saved_and_read(read_shot(path).shot).objects.contains("Spare");
  };
  EXPECT_FALSE(outlives_its_scene({}));
  EXPECT_TRUE(warnings.messages.empty());
  EXPECT_TRUE(outlives_its_scene({}, "0.5"));
  for (const char *change :
       {"objects.Spare.camera.stereo.convergence_distance=9", "objects.Spare.camera.lens=80",
        "objects.Spare.camera.lens@3=80", "objects.Flag.parent=Spare"}) {
    EXPECT_TRUE(outlives_its_scene({change})) << change;
  }
}

TEST_F(Shots, SuggestOnlyCamerasAsTheirCamera)
{
  dna::Shot shot = imported(write_set());
  EXPECT_TRUE(fails_with([&] { run(shot, {"scene.camera=Prob"}); }, {"no camera", "Did you mean 'Eye'"}));
}

TEST_F(Shots, KeepEveryKindOfChangeToAnAbsentMaterialThatTheirOwnObjectWears)
{
  const Path set = write_set();
  std::string original = read_file(set);
  original.replace(original.find(R"("Paint")"), 7, R"("Paint", "alphaMode": "BLEND")");
  write_file(set, original);
  dna::Shot shot = imported(set);
  shot.objects.put("Ball", {.type = dna::ObjectType::Shape, .material = "Paint"});
  // Opaque is also what a material is before anything is known of it.
  run(shot, {"materials.Paint.alpha_mode=opaque"});
  const dna::Shot before = saved_and_read(shot);

  write_file(set, std::string(original).replace(original.find("Paint"), 5, "Gloss"));
  saved_and_read(saved_and_read(before));
  write_file(set, original);
  EXPECT_TRUE(read_shot(path).shot == before);
}

TEST_F(Shots, KeepNamesThatAreNotUtf8)
{
  dna::Shot shot;
  shot.objects.put("W\xfcrfel é", {});
  shot.objects.put("W\xfdrfel é", {});
  shot.world.image = folder / "gr\xfcn.hdr";
  EXPECT_TRUE(saved_and_read(shot) == shot);
}

TEST_F(Shots, TwoScenesKeepTheirNamesakesApart)
{
  dna::Shot shot = imported(write_set());
  add_source(shot, read_scene(shot.sources[0].path));
  run(shot, {"materials.Paint.001.base_color=0,0,1"});
  kernel::remove_object(shot, "Prop");
  const kernel::Snapshot snapshot = kernel::Evaluator().evaluate(saved_and_read(shot), 1);
  std::string colors;
  for (const tracer::Instance &instance : snapshot.scene->instances) {
    colors += snapshot.scene->materials[instance.material].base_color.x == 1.0f ? "r" : "b";
  }
  EXPECT_EQ(colors, "rbb");
}

TEST_F(Shots, ThatCannotBeReadWholeAreRefused)
{
  const std::string start = R"({"format": "horopter-shot", "version": 1, )";
  for (const auto &[text, cause] : std::map<std::string, std::string>{
           {R"({"format": "horopter-shot", "version": 2, "holograms": true})", "newer"},
           {R"({"asset": {}})", "not a shot"},
           {"", "broken JSON"},
           {start + R"("render": {"sample": 3}})", "'render.samples'"},
           {start + R"("wrld": {}})", "'world'"},
           {start + R"("render": {"samples": -3}})", "from 1 to"},
           {start + R"("animation": {}, "animation": {}})", "two are called 'animation'"},
           {start + R"("replaced": {"rigs": []}})", "'rigs'"},
           {start + R"("camera": {"sterio": {}}})", "'camera.sterio'"},
           {start + R"("animation": {"objects.Gone.scale": []}})", "'Gone'"},
           {start + R"("animation": {"world.strength": [{"frame": 1, "value": 2, "ease": 3}]}})", "'ease'"},
           {start + R"("animation": {"world.strenght": [{"frame": 1, "value": 2}]}})", "'world.strength'"}}) {
    EXPECT_TRUE(fails_with([&] { read_text(text); }, {"a 100% #1.hshot", cause}));
  }
}

const std::array<Path, 2> version_1{"tests/io/version_1/everything.hshot",
                                    "tests/io/version_1/the_rest.hshot"};

/// Every later version must read these files whole.
TEST_F(Shots, OfVersion1KeepEveryValue)
{
  std::filesystem::copy(version_1[0].parent_path(), path.parent_path());
  const std::function<void(const rna::Json &, const rna::Json &, const std::string &)> expect_within =
      [&](const rna::Json &old, const rna::Json &now, const std::string &where) {
        if (!old.is_object()) {
          EXPECT_TRUE(old == now) << where << " was " << old.dump() << " and is " << now.dump();
          return;
        }
        for (const auto &[key, value] : old.object()) {
          expect_within(value, now[key], fmt::format("{}.{}", where, key));
        }
      };
  for (const Path &fixture : version_1) {
    write_shot(read_shot(path.parent_path() / fixture.filename()).shot, path);
    expect_within(rna::Json::parse(read_file(fixture)), rna::Json::parse(read_file(path)), "");
  }
  EXPECT_TRUE(warnings.messages.empty());
}

/// Notes for each property whether any struct that has it differs there from its defaults.
void note_use(rna::ConstRef value, const void *defaults, std::map<const rna::Property *, bool> &is_used)
{
  for (const rna::Property &property : value.type->properties()) {
    bool &used = is_used[&property];
    if (!property.exists_in(value.data)) {
      continue;
    }
    const auto note_box = [&](const rna::Box &box) {
      note_use(box.ref(), box.type()->defaults(), is_used);
      used = true;
    };
    switch (property.kind) {
      case rna::Kind::Struct:
        note_use({property.type, &property.field<char>(value.data)}, &property.field<char>(defaults),
                 is_used);
        used = true;
        break;
      case rna::Kind::Collection:
        for (int i = 0; i < property.field<rna::Items>(value.data).size(); i++) {
          note_box(property.field<rna::Items>(value.data).box(i));
        }
        break;
      case rna::Kind::Variant:
        note_box(property.field<rna::Box>(value.data));
        break;
      case rna::Kind::Links:
        used |= !property.field<rna::Links>(value.data).empty();
        break;
      case rna::Kind::Overrides:
        used |= !property.field<rna::Overrides>(value.data).empty();
        break;
      default:
        used |= property.is_derived || property.read(value.data) != property.read(defaults);
    }
  }
}

/// A new property or node goes into a new file, since those of a release never change.
TEST_F(Shots, OfVersion1UseEveryPropertyAndNode)
{
  std::map<const rna::Property *, bool> is_used;
  std::set<const rna::Type *> nodes;
  for (const Path &fixture : version_1) {
    const dna::Shot shot = read_shot(fixture).shot;
    note_use(rna::ref(shot), rna::type_of<dna::Shot>().defaults(), is_used);
    for (const auto &[name, node] : shot.compositor.nodes) {
      nodes.insert(node.parameters.type());
    }
  }
  for (const auto &[property, used] : is_used) {
    EXPECT_TRUE(used) << property->name << ": " << property->help;
  }
  for (const rna::Type *type : dna::node_types()) {
    EXPECT_TRUE(nodes.contains(type)) << type->name;
  }
}

rna::Value any_value(const dna::Shot &shot, const rna::Property &property, const rna::Value &like)
{
  if (property.kind == rna::Kind::Enum) {
    return (*rc::gen::elementOf(property.items)).name;
  }
  if (property.kind > rna::Kind::Points) {
    return *rc::gen::elementOf(property.names_item_of == "objects"
                                   ? shot.objects.names()
                                   : std::vector<std::string>{"", "Paint", "é \"q\" #%.png"});
  }
  std::vector<double> numbers = rna::numbers(like);
  for (double &number : numbers) {
    number = property.kind == rna::Kind::Bool ? *rc::gen::inRange(0, 2) : *rc::gen::inRange(-100, 100) / 7.0;
  }
  return property.clamped(rna::with_numbers(like, numbers));
}

void edit_at_random(dna::Shot &shot)
{
  std::vector<std::string> paths;
  rna::for_each_value(rna::ref(shot),
                      [&](const std::string &path, const rna::Property &property, const rna::Value &) {
                        if (!property.is_hidden && !path.starts_with("sources.")) {
                          paths.push_back(path);
                        }
                      });
  const std::string path = *rc::gen::elementOf(paths);
  const rna::Value value = any_value(shot, kernel::property(shot, path), kernel::get(shot, path, 1));
  const std::string object = *rc::gen::elementOf(shot.objects.names());
  const std::vector<std::function<void()>> edits{
      [&] { kernel::set(shot, path, value); },
      [&] {
        kernel::set_key(shot, path,
                        {float(*rc::gen::inRange(0, 4)), value, rna::Interpolation(*rc::gen::inRange(0, 3))});
      },
      [&] { kernel::set(shot, "camera.location", float3(1.0f)); },
      [&] { kernel::duplicate_object(shot, object); },
      [&] { kernel::rename_object(shot, object, *rc::gen::element<std::string>("Prop", "a.b", "\"")); },
      [&] { kernel::remove_object(shot, object); },
      [&] {
        shot.objects.add("Prop", {.type = *rc::gen::element(dna::ObjectType::Light, dna::ObjectType::Shape,
                                                            dna::ObjectType::Camera)});
      }};
  edits[*rc::gen::weightedElement<size_t>({{6, 0}, {3, 1}, {1, 2}, {1, 3}, {1, 4}, {1, 5}, {1, 6}})]();
  if (shot.objects.empty() || (shot.camera() == nullptr && !kernel::first_camera(shot).empty())) {
    throw Error("not a shot that this test goes on with");
  }
}

RC_GTEST_FIXTURE_PROP(Shots, SurviveRandomEditsUndoRedoSavingAndLoading, ())
{
  kernel::Document document(imported(write_set()));
  std::vector<dna::Shot> states{document.state()};
  for (int count = *rc::gen::inRange(1, 12); count > 0; count--) {
    try {
      document.edit("Edit", edit_at_random);
      states.push_back(document.state());
    }
    catch (const Error &) {
      RC_ASSERT(document.state() == states.back());
    }
  }
  for (size_t i = states.size() - 1; i > 0; i--) {
    document.undo();
  }
  RC_ASSERT(document.state() == imported(states[0].sources[0].path));
  for (size_t i = 1; i < states.size(); i++) {
    document.redo();
  }
  const dna::Shot read = saved_and_read(document.state());
  RC_LOG() << read_file(path);
  RC_ASSERT(read == states.back());
}

} // namespace

} // namespace horopter::io
