// Bakes a navmesh with Recast's usual steps, and prints the least CPU time of five bakes in milliseconds.
// Arguments: a file of float32 triangle corners with y up, and the cell, radius, height, step and slope.
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <numeric>
#include <vector>

int main(int, char** argv) {
    std::vector<float> corners;
    FILE* file = fopen(argv[1], "rb");
    for (float value; fread(&value, sizeof value, 1, file);) corners.push_back(value);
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
        rcBuildPolyMeshDetail(&context, mesh, open, 6 * cell, tall, *rcAllocPolyMeshDetail());
        if (!mesh.npolys) return 1;
        least = std::min(least, 1000.0 * (clock() - started) / CLOCKS_PER_SEC);
    }
    printf("%f\n", least);
}
