// Bakes a navmesh with Recast's usual steps, and prints the least CPU time of five bakes in milliseconds.
// Arguments: a file of float32 triangle corners with y up, and the cell, radius, height, step and slope.
// With a file of float32 positions after those, it prints instead Detour's time for a walk from the first to each of the
// others, and then each walk's length in plan, or -1.
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

static std::vector<float> floats_in(const char* path) {
    std::vector<float> values;
    FILE* file = fopen(path, "rb");
    for (float value; fread(&value, sizeof value, 1, file);) values.push_back(value);
    return values;
}

static int walk(rcPolyMesh& mesh, const rcPolyMeshDetail& detail, char** argv) {
    std::fill_n(mesh.flags, mesh.npolys, 1);
    dtNavMeshCreateParams made = {};
    made.verts = mesh.verts, made.vertCount = mesh.nverts, made.nvp = mesh.nvp, made.cs = mesh.cs, made.ch = mesh.ch;
    made.polys = mesh.polys, made.polyAreas = mesh.areas, made.polyFlags = mesh.flags, made.polyCount = mesh.npolys;
    made.detailMeshes = detail.meshes, made.detailVerts = detail.verts, made.detailVertsCount = detail.nverts;
    made.detailTris = detail.tris, made.detailTriCount = detail.ntris, made.buildBvTree = true;
    made.walkableRadius = atof(argv[3]), made.walkableHeight = atof(argv[4]), made.walkableClimb = atof(argv[5]);
    rcVcopy(made.bmin, mesh.bmin), rcVcopy(made.bmax, mesh.bmax);
    unsigned char* data;
    int size;
    dtNavMesh navmesh;
    dtNavMeshQuery query;
    if (!dtCreateNavMeshData(&made, &data, &size) || dtStatusFailed(navmesh.init(data, size, DT_TILE_FREE_DATA))) return 1;
    query.init(&navmesh, 2048);

    const std::vector<float> spots = floats_in(argv[7]);
    const dtQueryFilter filter;
    const float reach[3] = {1, 1, 1};
    std::vector<float> lengths(spots.size() / 3 - 1);
    double least = 1e9;
    for (int turn = 0; turn < 3; turn++) {
        const clock_t started = clock();
        dtPolyRef from, to, path[512];
        float start[3], end[3], bends[3 * 512];
        query.findNearestPoly(spots.data(), reach, &filter, &from, start);
        for (size_t goal = 0; goal < lengths.size(); goal++) {
            int steps = 0, count = 0;
            lengths[goal] = -1;
            query.findNearestPoly(&spots[3 * goal + 3], reach, &filter, &to, end);
            if (from && to) query.findPath(from, to, start, end, &filter, path, &steps, 512);
            if (!steps || path[steps - 1] != to) continue;
            query.findStraightPath(start, end, path, steps, bends, nullptr, nullptr, &count, 512);
            lengths[goal] = 0;
            for (int k = 3; k < 3 * count; k += 3) lengths[goal] += hypotf(bends[k] - bends[k - 3], bends[k + 2] - bends[k - 1]);
        }
        least = std::min(least, 1000.0 * (clock() - started) / CLOCKS_PER_SEC);
    }
    printf("%f\n", least);
    for (float length : lengths) printf("%f\n", length);
    return 0;
}

int main(int argc, char** argv) {
    const std::vector<float> corners = floats_in(argv[1]);
    const float cell = atof(argv[2]), tall = 0.2f;
    const int radius = ceil(atof(argv[3]) / cell), height = ceil(atof(argv[4]) / tall), step = atof(argv[5]) / tall;
    const int count = corners.size() / 3;
    std::vector<int> faces(count);
    std::iota(faces.begin(), faces.end(), 0);
    double least = 1e9;
    for (int turn = 0; turn < 5; turn++) {
        const clock_t started = clock();
        rcContext context(false);
        float low[3], high[3];
        int across, rows;
        rcCalcBounds(corners.data(), count, low, high);
        rcCalcGridSize(low, high, cell, &across, &rows);
        rcHeightfield& solid = *rcAllocHeightfield();
        rcCreateHeightfield(&context, solid, across, rows, low, high, cell, tall);
        std::vector<unsigned char> areas(count / 3);
        rcMarkWalkableTriangles(&context, atof(argv[6]), corners.data(), count, faces.data(), count / 3, areas.data());
        rcRasterizeTriangles(&context, corners.data(), count, faces.data(), areas.data(), count / 3, solid, step);
        rcFilterLowHangingWalkableObstacles(&context, step, solid);
        rcFilterLedgeSpans(&context, height, step, solid);
        rcFilterWalkableLowHeightSpans(&context, height, solid);
        rcCompactHeightfield& open = *rcAllocCompactHeightfield();
        rcBuildCompactHeightfield(&context, height, step, solid, open);
        rcErodeWalkableArea(&context, radius, open);
        rcBuildDistanceField(&context, open);
        rcBuildRegions(&context, open, 0, 64, 400);
        rcContourSet& contours = *rcAllocContourSet();
        rcBuildContours(&context, open, 1.3f, 12 / cell, contours);
        rcPolyMesh& mesh = *rcAllocPolyMesh();
        rcBuildPolyMesh(&context, contours, 6, mesh);
        rcPolyMeshDetail& detail = *rcAllocPolyMeshDetail();
        rcBuildPolyMeshDetail(&context, mesh, open, 6 * cell, tall, detail);
        if (!mesh.npolys) return 1;
        if (argc > 7) return walk(mesh, detail, argv);
        least = std::min(least, 1000.0 * (clock() - started) / CLOCKS_PER_SEC);
    }
    printf("%f\n", least);
}
