find_package(glm REQUIRED)
pfl_layer(math PUBLIC pfl_base glm::glm)
