find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pfl_layer(base PUBLIC fmt::fmt Threads::Threads)
