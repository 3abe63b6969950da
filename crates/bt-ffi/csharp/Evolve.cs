// Plays trials, for a search of its own or for the btlab command. btlab.h has the rules of each call. A role of null means the main
// role.

#if !BT_PLAY_ONLY
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using static BtLab.Native;

namespace BtLab
{
    public enum Opening { Start, Resume, Replace }

    public enum Form { Disc, Ring, Dart, Rectangle, Outline, Cone, Line, Link, Text }

    public enum BtColor { Gray, Blue, Green, Yellow, Orange, Red, Purple, Pink, Brown }

    /// <summary>Something to draw in a replay.</summary>
    public struct Shape
    {
        public Form Form;
        public BtColor Color;
        /// <summary>For a disc, a ring, a dart or a cone, the width is the radius.</summary>
        public float Width, Height;
        /// <summary>Its position in the field. Without one, it moves with its actor.</summary>
        public (float X, float Y)? At;
        public string Text;
    }

    /// <summary>A search, which keeps a run folder up to date, or the btlab that has started the game.</summary>
    public sealed class Run : IDisposable
    {
        const int Ok = 0, Done = 2;
        /// <summary>The last run on each folder. Freeing one twice does no harm.</summary>
        static readonly Dictionary<string, Run> Opened = new Dictionary<string, Run>();
        readonly ulong id;
        bool isReplaced;

        ulong Id => isReplaced ? throw new BtException(Code.Stale, "a later Run on the same folder has ended this one") : id;

        /// <summary>Opens a run. If an earlier Run of this program on the same folder has not been disposed of, it is now.</summary>
        public Run(string experiment, string folder, Opening opening = Opening.Start, params string[] settings)
        {
            string path = Path.GetFullPath(folder).TrimEnd(Path.DirectorySeparatorChar);
            lock (Opened)
            {
                if (Opened.TryGetValue(path, out var earlier))
                {
                    earlier.isReplaced = true;
                    bt_run_free(earlier.id);
                }
                ulong opened = 0;
                With(settings, (all, count) => bt_run_open(Utf8(experiment), Utf8(folder), opening, all, count, out opened));
                id = opened;
                Opened[path] = this;
            }
        }

        // Unity's editor keeps the C library loaded when it reloads the scripts, so its runs would stay open.
        static Run() => AppDomain.CurrentDomain.DomainUnload += (sender, arguments) =>
        {
            lock (Opened) foreach (var run in Opened.Values) bt_run_free(run.id);
        };

        Run(ulong id) { this.id = id; }

        /// <summary>Plays trials for the btlab that has started this program by its world.command, until it needs no more.
        /// An exception in play fails its trial. The other arguments declare what the experiment then need not list.</summary>
        public static void Serve(Action<Run, Trial> play, string nodes = null, string[] measures = null, string role = null, int agents = 0)
        {
            using (var run = Connect(nodes, measures, role, agents))
            {
                for (Trial trial; (trial = run?.Ask()) != null;)
                {
                    try { play(run, trial); }
                    catch (Exception error) { trial.Fail(error.ToString()); continue; }
                    if (!trial.IsOver) trial.Tell();
                }
            }
        }

        /// <summary>Like Serve, for a game whose trials take many frames. Ask waits for the next trial, and the program
        /// should end once IsDone is true. It should end too if this returns null.</summary>
        public static Run Connect(string nodes = null, string[] measures = null, string role = null, int agents = 0)
        {
            ulong id = 0;
            With(new[] { nodes, role }, (texts, _) =>
            {
                With(measures ?? new string[0], (names, count) =>
                {
                    var pin = GCHandle.Alloc(names, GCHandleType.Pinned);
                    var declaration = new Declaration
                    {
                        Nodes = texts[0], Role = texts[1], Measures = pin.AddrOfPinnedObject(), MeasureCount = count, Agents = (uint)agents,
                    };
                    try { return bt_run_connect(ref declaration, out id); }
                    finally { pin.Free(); }
                });
                return Ok;
            });
            return id == 0 ? null : new Run(id);
        }

        /// <summary>Whether the last call of Ask found that the run is over.</summary>
        public bool IsDone { get; private set; }
        public double Progress { get { Must(bt_run_progress(Id, out var share)); return share; } }
        public double Score { get { Must(bt_run_score(Id, out var score)); return score; } }
        /// <summary>Whether the winner has beaten the start tree. Null for the presets that do not test that.</summary>
        public bool? FoundBetter { get { Must(bt_run_found_better(Id, out var found)); return found < 0 ? (bool?)null : found > 0; } }
        public string Warnings { get { Must(bt_run_warnings(Id, out var lines)); return Native.Text(lines); } }
        public double Number(string key) { Must(bt_run_number(Id, Utf8(key), out var number)); return number; }
        public string Text(string key) { Must(bt_run_text(Id, Utf8(key), out var text)); return Native.Text(text); }

        /// <summary>The next trial, or null if the run is done or waits for the outcomes of pending trials.</summary>
        public Trial Ask()
        {
            int code = Must(bt_run_ask(Id, out var trial));
            IsDone = code == Done;
            return code == Ok ? new Trial(trial) : null;
        }

        public void Dispose()
        {
            int code = bt_run_free(id);
            if (code != (int)Code.Stale) Must(code);
        }
    }

    /// <summary>One game to play. If it is disposed of before Tell, the run will ask for it again.</summary>
    public sealed class Trial : IDisposable
    {
        delegate int Drawer(ref Native.Shape shape);

        readonly ulong id;
        internal Trial(ulong id) { this.id = id; }

        public ulong Seed { get { Must(bt_trial_seed(id, out var seed)); return seed; } }
        /// <summary>The seed's lowest 31 bits, as Unity's Random.InitState and System.Random take them.</summary>
        public int Seed32 { get { Must(bt_trial_seed32(id, out var seed)); return seed; } }
        public string Case { get { Must(bt_trial_case(id, out var name)); return Text(name); } }
        public int Agents(string role = null) { Must(bt_trial_agents(id, Utf8(role), out var count)); return (int)count; }

        public Agent NewAgent(int index, Game game, Npc npc, string role = null) =>
            new Agent(npc, (IntPtr user, out ulong made) => bt_trial_agent_new(id, Utf8(role), (UIntPtr)index, game.Id, user, out made));

        public void Add(int index, string measure, double amount, string role = null) => Must(bt_trial_add(id, Utf8(role), (UIntPtr)index, Utf8(measure), amount));
        public void Set(int index, string measure, double value, string role = null) => Must(bt_trial_set(id, Utf8(role), (UIntPtr)index, Utf8(measure), value));
        internal bool IsOver { get; private set; }
        public void Tell() { IsOver = true; Must(bt_trial_tell(id)); }
        public void Fail(string cause) { IsOver = true; bt_trial_fail(id, Utf8(cause)); }
        public void Dispose() => Fail("it was disposed of without a call of Tell");

        /// <summary>Returns whether the trial wants a replay.</summary>
        public bool BeginReplay(float width, float height, double frameSeconds)
        {
            Must(bt_replay_begin(id, width, height, frameSeconds, out var isWanted));
            return isWanted != 0;
        }

        public void Scenery(Shape shape) => Draw(shape, (ref Native.Shape native) => bt_replay_scenery(id, ref native));
        public void Plays(string actor, int index, string role = null) => Must(bt_replay_plays(id, Utf8(actor), Utf8(role), (UIntPtr)index));
        public void Pose(string actor, float x, float y, float heading = 0) => Must(bt_replay_pose(id, Utf8(actor), x, y, heading));
        public void Show(string actor, string name, Shape shape) => Draw(shape, (ref Native.Shape native) => bt_replay_show(id, Utf8(actor), Utf8(name), ref native));
        public void Sense(string actor, string name, Shape shape) => Draw(shape, (ref Native.Shape native) => bt_replay_sense(id, Utf8(actor), Utf8(name), ref native));
        public void Note(string actor, string name, string words) => Must(bt_replay_note(id, Utf8(actor), Utf8(name), Utf8(words)));
        public void EndFrame() => Must(bt_replay_end_frame(id));

        static void Draw(Shape shape, Drawer draw)
        {
            var at = GCHandle.Alloc(shape.At.HasValue ? new[] { shape.At.Value.X, shape.At.Value.Y } : null, GCHandleType.Pinned);
            var text = GCHandle.Alloc(Utf8(shape.Text), GCHandleType.Pinned);
            var native = new Native.Shape
            {
                Form = shape.Form, Color = shape.Color, Width = shape.Width, Height = shape.Height,
                At = at.AddrOfPinnedObject(), Text = text.AddrOfPinnedObject(),
            };
            int code = draw(ref native);
            at.Free();
            text.Free();
            Must(code);
        }
    }
}
#endif
