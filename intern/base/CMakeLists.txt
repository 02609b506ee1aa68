find_package(TBB REQUIRED)

horopter_module(base PUBLIC fmt::fmt Imath::Imath PRIVATE TBB::tbb)
