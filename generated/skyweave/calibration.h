/* Tangled from noweb/3-telescope/calibration.nw; edit that file. */
#pragma once
#include "skyweave/mirror.h"
#include "skyweave/sensor.h"

/* The slopes that a metre of each command gives: a matrix with a row for each
 * slope. The sensor and mirror must share their context and lenslet array. */
SW_API sw_status sw_poke_matrix(sw_sensor *sensor, sw_mirror *mirror,
                                float *matrix);
