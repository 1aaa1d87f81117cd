"""`warpbook debug`: a closer look at one case, on the simulator or on the GPU."""
