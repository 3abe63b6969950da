// Tests the C# wrapper under Mono. It takes an empty folder.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using BtLab;

sealed class Miner : Npc
{
    public readonly List<string> Log = new List<string>();
    public bool IsTired;
    public Action Meddle = () => { };
    public double Gold;

    public override bool Check(BtNode node) => IsTired;
    public override void Exit(BtNode node, Memory memory, Reason reason) => Log.Add($"{reason} {node.Name}");
    public override void Serve(BtNode node) => Log.Add("serve");
    public override int Choose(BtNode node, int children) => children - 1;
    public override float Score(BtNode node, int child) => child;
    public override uint Random() => 0;
    public override KeyValue? ReadKey(string key) => key == "gold" ? Gold : key == "spot" ? new KeyValue(1, 2, 3) : (KeyValue?)null;
    public override void WriteKey(string key, KeyValue? value) => Log.Add($"{key}={value?.X}/{value?.Z}");

    public override Answer Tick(BtNode node, Memory memory)
    {
        Meddle();
        if (node.Kind == 1) return Answer.Success;
        Gold += node.Number(0);
        Log.Add($"{node.Text(1)} {++memory[3]}");
        return Answer.Running;
    }
}

static class Wrapper
{
    const string Nodes = @"action dig { integer depth min=1 max=5 default=1; text tool default=""Schäufel"" }
        key gold float; key spot vector; key home vector; key mood choice calm glad
        action nap; condition tired; service look; chooser pick; scorer rate; decorator calm
        mapped { nap }; generated { dig { integer depth min=1 max=5 } }";

    const string Experiment = @"world = { nodes = 'nodes.kdl', measures = ['gold'], agents = 4, game = { ticks = 3 } }
        fitness = { gold = 1 }
        evolution = { final_trials = 2, report_trials = 2 }";

    static void Equal<T>(T found, T expected)
    {
        if (!Equals(found, expected)) throw new Exception($"found `{found}`, and expected `{expected}`");
    }

    static T Thrown<T>(Action work) where T : Exception
    {
        try { work(); } catch (T thrown) { return thrown; }
        throw new Exception($"no {typeof(T)} was thrown");
    }

    static Agent Spawn(Game game, string text, Miner miner)
    {
        File.WriteAllText("tree.kdl", text);
        using (var tree = new BtTree(game, "tree.kdl", "nodes.kdl")) return new Agent(tree, miner);
    }

    static void EveryCallbackArrivesAndOutlivesTheCollector(Game game)
    {
        var miner = new Miner();
        const string text = @"selector {
            guard tired abort=lower { nap }
            service look interval=9 { switch pick { nap; utility_selector rate { nap; random_selector { calm { dig } } } } }
        }";
        using (var agent = Spawn(game, text, miner))
        {
            Equal(agent.Tick(0), Answer.Running);
            GC.Collect();
            agent.Tick(0.1);
            Equal(Thrown<BtException>(() => agent.Load(agent.Save().Reverse().ToArray())).Code, Code.Input);
            miner.IsTired = true;
            Equal(agent.Tick(0.2), Answer.Success);
        }
        Equal(string.Join(", ", miner.Log), "serve, Schäufel 1, Schäufel 2, Aborted dig, Aborted calm, Succeeded nap");
    }

    static void BuiltInNodesReadAndWriteKeys(Game game)
    {
        var miner = new Miner { Gold = 3 };
        using (var agent = Spawn(game, "sequence { compare gold above 2; set mood glad; set home \"{spot}\"; clear gold; is_set mood }", miner))
            Equal(agent.Tick(0), Answer.Failure);
        Equal(string.Join(", ", miner.Log), "mood=1/0, home=1/3, gold=/");
    }

    static void ExceptionsAndMisuseComeOutOfTheCall(Game game)
    {
        var (miner, expected) = (new Miner(), new InvalidOperationException());
        var agent = Spawn(game, "dig", miner);
        miner.Meddle = () => throw expected;
        Equal(Thrown<InvalidOperationException>(() => agent.Tick(0)), expected);
        Equal(string.Join(", ", miner.Log), "Aborted dig");
        miner.Meddle = agent.Dispose;
        Equal(Thrown<BtException>(() => agent.Tick(0)).Code, Code.Busy);
        agent.Dispose();
        agent.Dispose();
        Equal(Thrown<BtException>(() => agent.Tick(0)).Code, Code.Stale);
        Equal(Thrown<BtException>(() => Spawn(game, "digg", miner)).Message.Contains("did you mean `dig`"), true);
        Equal(Thrown<BtException>(() => new BtTree(game, new byte[3])).Code, Code.Input);
    }

    static void APoolGoesOnPastAnNpcThatThrows(Game game)
    {
        var (first, second, expected) = (new Miner(), new Miner(), new InvalidOperationException());
        File.WriteAllText("tree.kdl", "dig");
        using (var tree = new BtTree(game, "tree.kdl", "nodes.kdl"))
        using (var pool = new Pool(tree))
        {
            pool.Add(first);
            pool.Add(second);
            first.Meddle = () => throw expected;
            Equal(Thrown<InvalidOperationException>(() => pool.Tick(0)), expected);
            var saved = pool.Save(second);
            pool.Remove(first);
            pool.Tick(1);
            pool.Load(second, saved);
            pool.Tick(0.5);
        }
        Equal(string.Join(", ", first.Log), "Aborted dig");
        Equal(string.Join(", ", second.Log), "Schäufel 1, Schäufel 2, Aborted dig, Schäufel 2, Aborted dig");
    }

    static void Play(Game game, Trial trial, int ticks)
    {
        bool isFilmed = trial.BeginReplay(10, 10, 1);
        trial.Scenery(new Shape { Form = Form.Text, Text = "Grübe", At = (5f, 5f) });
        for (int index = 0; index < trial.Agents(); index++)
        {
            var miner = new Miner();
            using (var agent = trial.NewAgent(index, game, miner))
                for (int tick = 0; tick < ticks; tick++) agent.Tick(tick);
            trial.Add(index, "gold", miner.Gold);
            if (!isFilmed) continue;
            trial.Plays($"miner {index}", index);
            trial.Pose($"miner {index}", index, 2);
            trial.Show($"miner {index}", "miner", new Shape { Width = 1, Color = BtColor.Purple });
        }
        trial.EndFrame();
        trial.Tell();
    }

    static void RunFindsTheDeepestDigAndWritesAReplay(Game game)
    {
        File.WriteAllText("experiment.toml", Experiment);
        var forgotten = new Run("experiment.toml", "run");
        using (var run = new Run("experiment.toml", "./run", Opening.Replace, "evolution.trials=300", "evolution.max_nodes=2"))
        {
            Equal(Thrown<BtException>(() => forgotten.Ask()).Message.Contains("a later Run"), true);
            run.Ask().Dispose();
            for (Trial trial; (trial = run.Ask()) != null;) Play(game, trial, (int)run.Number("ticks"));
            Equal((run.IsDone, run.Progress, run.Score), (true, 1.0, 15.0));
            Equal((run.FoundBetter, run.Warnings), ((bool?)true, ""));
        }
        var report = File.ReadAllText("run/report.json");
        Equal(report.Contains("Grübe") && report.Contains("purple"), true);
    }

    // The game for the btlab command.
    static void Serve(Game game) => Run.Serve((run, trial) =>
    {
        Equal(trial.Seed32, (int)(trial.Seed & int.MaxValue));
        Play(game, trial, (int)run.Number("ticks"));
    }, Nodes, new[] { "gold" }, "miner", 2);

    static void Main(string[] arguments)
    {
        using (var game = new Game("dig", "nap", "tired", "look", "pick", "rate", "calm"))
        {
            if (arguments[0] == "serve") { Serve(game); return; }
            Directory.SetCurrentDirectory(arguments[0]);
            File.WriteAllText("nodes.kdl", Nodes);
            EveryCallbackArrivesAndOutlivesTheCollector(game);
            BuiltInNodesReadAndWriteKeys(game);
            ExceptionsAndMisuseComeOutOfTheCall(game);
            APoolGoesOnPastAnNpcThatThrows(game);
            RunFindsTheDeepestDigAndWritesAReplay(game);
        }
        Console.WriteLine("the C# wrapper works");
    }
}
