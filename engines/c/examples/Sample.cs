// Bakes a floor with a wall on it, as a game with a made-up level would, and walks a bot round the wall.
//
//     mcs -unsafe Sample.cs ../csharp/*.cs
//     LD_LIBRARY_PATH=/where/it/is/installed/lib mono Sample.exe

using System;
using Navbake;
using static Navbake.Native;

internal static unsafe class Sample
{
    private static NbVec3 Point(float x, float y, float z) => new NbVec3 { x = x, y = y, z = z };

    private static void AddQuad(NbScene scene, string name, params NbVec3[] corners)
    {
        ushort[] triangles = { 0, 1, 2, 0, 2, 3 };
        fixed (byte* text = ToUtf8(name))
        fixed (NbVec3* vertices = corners)
        fixed (ushort* indices = triangles)
        {
            NbNode node;
            nb_node_init(&node, sizeof(NbNode)).Check();
            node.name = text;
            node.mesh.vertices = vertices;
            node.mesh.vertex_count = corners.Length;
            node.mesh.indices = indices;
            node.mesh.index_count = triangles.Length;
            node.mesh.index_size = sizeof(ushort);
            nb_scene_add_node(scene, &node).Check();
        }
    }

    // For IL2CPP, a callback must be static and have [AOT.MonoPInvokeCallback(typeof(nb_scene_bake_progress_delegate))].
    private static int OnProgress(void* context, NbStage stage, float fraction)
    {
        if (fraction == 0)
        {
            Console.WriteLine($"Baking: {stage}");
        }
        return 1;
    }

    private static NbMap Bake()
    {
        NbSceneOptions sceneOptions;
        NbScene scene;
        nb_scene_options_init(&sceneOptions, sizeof(NbSceneOptions)).Check();
        sceneOptions.axes.x = NbAxis.MinusX; // Y up and left-handed
        nb_scene_create(&sceneOptions, &scene).Check();
        try
        {
            AddQuad(scene, "Floor", Point(0, 0, 0), Point(0, 0, 8), Point(8, 0, 8), Point(8, 0, 0));
            AddQuad(scene, "Wall", Point(4, 0, 0), Point(4, 3, 0), Point(4, 3, 6), Point(4, 0, 6));
            fixed (byte* name = ToUtf8("Wächter"))
            {
                NbAgentOptions agent;
                nb_agent_options_init(&agent, sizeof(NbAgentOptions)).Check();
                agent.name = name;
                agent.radius = 0.3f;
                agent.height = 1.8f;
                agent.step = 0.3f;
                nb_scene_add_agent(scene, &agent).Check();
            }
            NbBakeOptions options;
            NbMap map;
            nb_bake_options_init(&options, sizeof(NbBakeOptions)).Check();
            nb_scene_bake(scene, &options, OnProgress, null, &map).Check();
            return map;
        }
        finally
        {
            nb_scene_destroy(scene);
        }
    }

    private static int Main()
    {
        NbMap map = Bake();
        NbWorld world;
        NbCrowd crowd;
        NbAgentInfo agent;
        int count;
        nb_world_create(map, &world).Check();
        nb_crowd_create(world, &crowd).Check();
        nb_map_agents(map, &agent, sizeof(NbAgentInfo), 1, &count).Check();

        NbVec3 start = Point(1, 0, 1);
        NbVec3 goal = Point(7, 0, 1);
        NbHitInfo hit;
        if (nb_world_ray_cast(world, Point(1, 1, 1), Point(7, 1, 1), &hit, sizeof(NbHitInfo)).Check())
        {
            Console.WriteLine($"A wall is {hit.distance:F1} m ahead");
        }

        NbBotOptions options;
        NbBot bot;
        nb_bot_options_init(&options, sizeof(NbBotOptions)).Check();
        options.agent = agent.id;
        nb_crowd_add(crowd, &options, start, &bot).Check();
        nb_crowd_set_target(crowd, bot, goal).Check();

        var info = new NbBotInfo();
        for (int second = 1; second <= 30 && info.state != NbBotState.Arrived; second++)
        {
            nb_crowd_tick(crowd, 1).Check();
            nb_crowd_bot_info(crowd, bot, &info, sizeof(NbBotInfo)).Check();
            Console.WriteLine($"{second,2} s: {FromUtf8(agent.name)} at {info.position.x:F1} {info.position.z:F1}, {info.state}");
        }

        nb_crowd_destroy(crowd).Check();
        nb_world_destroy(world).Check();
        nb_map_destroy(map).Check();
        return info.state == NbBotState.Arrived ? 0 : 1;
    }
}
