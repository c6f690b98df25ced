// Put before `sunlight`, it softens the edges of shadows, at a cost.
#define SOFT
