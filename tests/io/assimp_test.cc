#include "files.hh"

namespace horopter::io {

namespace {

struct FbxAndObj : testing::Test {
  test::TemporaryFolder folder;
  test::Warnings warnings;

  /// At 30 frames a second, with `attribute` on the object Thing, whose curve drives `keyed`.
  Path write_fbx(const std::string &creator, const std::string &attribute,
                 const std::string &keyed = "d|X") const
  {
    write_file(folder / "a.fbx", R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
  Creator: ")" + creator + R"("
}
GlobalSettings: {
  Properties70: {
    P: "TimeMode", "enum", "", "",6
  }
}
Objects: {
  Model: 1, "Model::Thing", "Null" {
    Version: 232
  }
  NodeAttribute: 2, "NodeAttribute::Thing", )" +
                                     attribute + R"(
  AnimationStack: 3, "AnimStack::Take", "" {
  }
  AnimationLayer: 4, "AnimLayer::Layer", "" {
  }
  AnimationCurveNode: 5, "AnimCurveNode::T", "" {
  }
  AnimationCurve: 6, "AnimCurve::", "" {
    KeyTime: *2 {
      a: 0,46186158000
    }
    KeyValueFloat: *2 {
      a: 35,70
    }
  }
}
Connections: {
  C: "OO",1,0
  C: "OO",2,1
  C: "OO",4,3
  C: "OO",5,4
  C: "OP",5,1, "Lcl Translation"
  C: "OP",6,5, ")" + keyed + "\"\n}\n");
    return folder / "a.fbx";
  }

  /// An orange lamp of 1000 W, by FBX's number for its type.
  tracer::Light lamp(const std::string &creator, int type) const
  {
    const std::string attribute = fmt::format(R"("Light" {{
    Properties70: {{
      P: "LightType", "enum", "", "",{}
      P: "Color", "Color", "", "A",1,0.5,0
      P: "Intensity", "Number", "", "A",100000
    }}
  }})",
                                              type);
    return imported(write_fbx(creator, attribute)).objects.at("Thing").light;
  }

  /// `lines` may name red.ppm, of one pixel, and ramp.ppm, of a black and a grey one.
  dna::Material material(const std::string &first_line, const std::string &lines) const
  {
    write_file(folder / "red.ppm", "P3\n1 1\n255\n255 0 0\n");
    write_file(folder / "ramp.ppm", "P3\n2 1\n255\n0 0 0 200 200 200\n");
    write_file(folder / "a.mtl", first_line + "\nnewmtl Leaf\n" + lines);
    write_file(folder / "a.obj", "mtllib a.mtl\nusemtl Leaf\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    return imported(folder / "a.obj").materials.at("Leaf");
  }
};

using Texels = std::vector<std::array<uint8_t, 4>>;

TEST_F(FbxAndObj, BlendersLampsAreInWatts)
{
  const std::string blender = "Blender (stable FBX IO) - 3.4.1 - 4.37.1";
  for (const auto &[type, strength] :
       std::map<int, float>{{0, 79.58f}, {1, 1000.0f}, {2, 79.58f}, {3, 250.0f}}) {
    EXPECT_NEAR(lamp(blender, type).strength, strength, 0.01f) << type;
    EXPECT_TRUE(near(lamp(blender, type).color, {1.0f, 0.5f, 0.0f})) << type;
  }
  EXPECT_NEAR(lamp("Blender (stable FBX IO) - 4.2.0 - 5.12.3", 3).strength, 318.31f, 0.01f);
  EXPECT_NEAR(lamp("FBX SDK/FBX Plugins version 2020.3", 0).strength, 3141.59f, 0.01f);
}

TEST_F(FbxAndObj, TheFrameRateArrivesAndAKeyedLensIsNamed)
{
  const std::string camera = R"("Camera" {
    Properties70: {
      P: "FieldOfView", "FieldOfView", "", "A",40
    }
  })";
  EXPECT_EQ(imported(write_fbx("Maya", camera)).scene.fps, 30.0f);
  EXPECT_TRUE(warnings.messages.empty());
  imported(write_fbx("Maya", camera, "d|FocalLength"));
  EXPECT_EQ(
      std::ranges::count_if(warnings.messages,
                            [](const std::string &text) { return text.contains("keyframes of lenses"); }),
      1);
}

TEST_F(FbxAndObj, AMaskCutsOutTheColour)
{
  const dna::Material leaf = material("", "map_Kd red.ppm\nmap_d ramp.ppm\n");
  EXPECT_NE(leaf.alpha_mode, tracer::AlphaMode::Opaque);
  EXPECT_EQ(leaf.base_color_texture.texture->bitmap().pixels, (Texels{{255, 0, 0, 0}, {255, 0, 0, 200}}));
  EXPECT_EQ(material("", "Kd 0 1 0\nmap_d ramp.ppm\n").base_color, float3(0, 1, 0));
  EXPECT_TRUE(warnings.messages.empty());
}

TEST_F(FbxAndObj, TilingTakesOneToThreeNumbers)
{
  for (const auto &[options, scale, offset] :
       {std::tuple("-o 0.25 0.5 0 -s 3 2 1", float2(3, 2), float2(0.25f, -1.5f)),
        {"-s\t3  2 -o 0.25", float2(3, 2), float2(0.25f, -1.0f)},
        {"-s 3 -clamp off", float2(3, 1), float2(0.0f)}}) {
    const tracer::TextureSlot slot =
        material("", fmt::format("map_Kd {} red.ppm\r\n", options)).base_color_texture;
    EXPECT_TRUE(slot) << options;
    EXPECT_EQ(float2(slot.u_axis.x, slot.v_axis.y), scale) << options;
    EXPECT_EQ(slot.offset, offset) << options;
  }
  EXPECT_TRUE(warnings.messages.empty());
}

TEST_F(FbxAndObj, BlendersBumpIsANormalMap)
{
  EXPECT_TRUE(material("# Blender 3.4.1", "map_Bump -bm 1.000000 red.ppm\n").normal_texture);
  EXPECT_FALSE(material("", "map_Bump red.ppm\n").normal_texture);
  EXPECT_EQ(warnings.messages.size(), 1U);
}

TEST_F(FbxAndObj, RoughnessAndMetalArriveOrAreNamed)
{
  const std::string blenders = "map_Kd ramp.ppm\nmap_Ns ramp.ppm\nmap_refl red.ppm\n";
  for (const dna::Material &leaf :
       {material("# Blender 3.4.1", blenders), material("", "map_Pr ramp.ppm\nmap_Pm red.ppm\n")}) {
    ASSERT_TRUE(leaf.metallic_roughness_texture);
    EXPECT_EQ(leaf.metallic_roughness_texture.texture->bitmap().pixels,
              (Texels{{255, 0, 0, 255}, {255, 200, 0, 255}}));
    EXPECT_EQ(float2(leaf.roughness, leaf.metallic), float2(1.0f));
  }
  EXPECT_TRUE(warnings.messages.empty());
  // From other programs these are a highlight's exponent and a picture of the surroundings.
  EXPECT_FALSE(material("", blenders).metallic_roughness_texture);
  EXPECT_EQ(warnings.messages.size(), 2U);
}

} // namespace

} // namespace horopter::io
