# `make package` builds this. The versions are those of ../environment.yml, and a test keeps them so.

context:
  git_url: ${{ env.get("HOROPTER_GIT_URL", default="") }}

package:
  name: horopter
  version: 0.1.0

source:
  - if: git_url
    then:
      git: ${{ git_url }}
    else:
      path: ../..

build:
  python:
    skip_pyc_compilation: ["share/**"]
  script:
    env:
      CMAKE_BUILD_PARALLEL_LEVEL: ${{ env.get("CMAKE_BUILD_PARALLEL_LEVEL", default="") }}
    content:
      # The project chooses its own instruction set and optimisation, so that the package gives the same pixels.
      - unset CFLAGS CXXFLAGS CPPFLAGS
      - >-
        cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG"
        -DCMAKE_CXX_FLAGS="-isystem $PREFIX/include" -DBUILD_TESTING=OFF -DPython_EXECUTABLE="$PYTHON"
      - cmake --build build
      - cmake --install build --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake 4.4.*
    - ninja 1.13.*
    - pkg-config 0.29.*
  host:
    - assimp 6.0.*
    - cli11 2.7.*
    - draco 1.5.*
    - embree 4.4.*
    - ffmpeg 8.1.* gpl*
    - fmt 12.2.*
    - glew 2.3.*
    - imath 3.2.*
    - libblas * *netlib
    - libboost-devel 1.90.*
    - libdeflate 1.25.*
    - libegl-devel 1.7.*
    - libgl-devel 1.7.*
    - libhwy 1.4.*
    - libjpeg-turbo 3.2.*
    - libopencv 4.13.* headless*
    - libopengl-devel 1.7.*
    - libopenimageio 3.1.*
    - libtiff 4.7.*
    - meshoptimizer 1.0.*
    - nanobind 2.12.*
    - nlohmann_json 3.12.*
    - opencolorio 2.5.*
    - openexr 3.4.*
    - openimagedenoise 2.5.*
    - openvdb 13.0.*
    - python 3.12.*
    - qt6-main 6.12.*
    - tbb-devel 2023.1.*
    - zlib 1.3.*
  run:
    # The rest follow from the host's libraries.
    - draco 1.5.*
    - ffmpeg * gpl*
    - libblas * *netlib
    - libglx
    - libopencv * headless*
    - meshoptimizer 1.0.*
    - numpy >=2
    - opencolorio 2.5.*
    - python

tests:
  - script:
      - horopter render "$PREFIX/share/horopter/demo/demo.hshot" --size 96x54 --to anaglyph -o demo.png
      - horopter --python -c "import horopter; assert horopter.read('demo.png').array().shape == (54, 96, 4)"
      - test -f "$PREFIX/lib/horopter/app.so" && ! ldd "$PREFIX/lib/horopter/app.so" | grep "not found"

about:
  summary: A stereoscopic 3D studio, from previz through rendering and compositing to screens, headsets and domes
  license: GPL-3.0-or-later
  license_file: LICENSE
