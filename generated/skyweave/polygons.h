/* Tangled from noweb/2-numerics/polygons.nw; edit that file. */
#pragma once
#include "skyweave/grids.h"

/* The winding number about p of the polygon through count vertices. The last
 * is joined to the first; repeating the first does no harm. */
SW_INLINE int sw_winding(size_t count, const sw_point *vertices, sw_point p)
{
    int winding = 0;
    for (size_t k = 0; k < count; k++) {
        sw_point from = vertices[k ? k - 1 : count - 1], to = vertices[k];
        bool up = from.y < to.y;
        sw_point l = up ? from : to, h = up ? to : from;
        if (l.y <= p.y && p.y < h.y &&
            (p.x - l.x) * (h.y - l.y) < (h.x - l.x) * (p.y - l.y))
            winding += up ? 1 : -1;
    }
    return winding;
}

/* windings[i] is the winding number about points[i], for n points. The polygon
 * needs at least 3 vertices, all finite. */
SW_API sw_status sw_windings(sw_context *ctx, size_t count,
                             const sw_point *vertices, size_t n,
                             const sw_point *points, int32_t *windings);
