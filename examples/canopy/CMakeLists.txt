cmake_minimum_required(VERSION 3.25)
project(Canopy LANGUAGES C CXX)

find_package(Spindrift 0.1 REQUIRED)
spindrift_program(canopy canopy.cpp)
