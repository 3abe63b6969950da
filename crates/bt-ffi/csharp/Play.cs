// Runs trees. btlab.h has the rules of each call.

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using static BtLab.Native;

namespace BtLab
{
    public enum Code { Null = -1, Stale = -2, Busy = -3, Input = -4, Callback = -5, Trial = -6, Panic = -7 }

    public enum Answer { Failure, Success, Running, Interrupt }

    public enum Reason { Failed, Succeeded, Aborted }

    public sealed class BtException : Exception
    {
        public readonly Code Code;
        internal BtException(Code code, string message) : base(message) { Code = code; }
    }

    /// <summary>One of the game's nodes. It is valid only during the call that receives it.</summary>
    public struct BtNode
    {
        readonly IntPtr node;
        internal BtNode(IntPtr node) { this.node = node; }

        /// <summary>The index of its name among the names that the Game was made with.</summary>
        public int Kind => Marshal.ReadInt32(node);
        public string Name => Native.Text(Marshal.ReadIntPtr(node, 8));

        /// <summary>Reads a parameter by its index in the node library. True is 1, and false is 0.</summary>
        public double Number(int index) => BitConverter.Int64BitsToDouble(Marshal.ReadInt64(Value(index), 2 * IntPtr.Size));
        public string Text(int index) => Native.Text(Marshal.ReadIntPtr(Value(index), IntPtr.Size));

        IntPtr Value(int index)
        {
            if (index < 0 || index >= Marshal.ReadInt32(node, 4)) throw new ArgumentOutOfRangeException(nameof(index));
            return Marshal.ReadIntPtr(node, 8 + IntPtr.Size) + index * (2 * IntPtr.Size + 8);
        }
    }

    /// <summary>Four numbers that a node can keep while it runs. It is valid only during the call that receives it.</summary>
    public struct Memory
    {
        readonly IntPtr words;
        internal Memory(IntPtr words) { this.words = words; }

        public long this[int index]
        {
            get => Marshal.ReadInt64(words, Offset(index));
            set => Marshal.WriteInt64(words, Offset(index), value);
        }

        static int Offset(int index) => index >= 0 && index < 4 ? 8 * index : throw new IndexOutOfRangeException();
    }

    /// <summary>The value of a typed key. All but a vector are one number: true is 1, and a choice is the index of its word.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct KeyValue
    {
        public double X, Y, Z;
        public KeyValue(double x, double y = 0, double z = 0) { X = x; Y = y; Z = z; }
        public static implicit operator KeyValue(double number) => new KeyValue(number);
    }

    /// <summary>What a tree acts on. An exception in a method is rethrown by the Agent call that led to it.</summary>
    public abstract class Npc
    {
        public abstract bool Check(BtNode node);
        public abstract Answer Tick(BtNode node, Memory memory);
        public virtual void Enter(BtNode node, Memory memory) { }
        public virtual void Exit(BtNode node, Memory memory, Reason reason) { }
        public virtual Answer Supervise(BtNode node, Memory memory) => Answer.Running;
        public virtual bool Conclude(BtNode node, Memory memory, bool child) => child;
        public virtual void Serve(BtNode node) => throw new NotImplementedException("override Serve for services");
        public virtual int Choose(BtNode node, int children) => throw new NotImplementedException("override Choose for a switch");
        public virtual float Score(BtNode node, int child) => throw new NotImplementedException("override Score for a utility selector");
        public virtual uint Random() => throw new NotImplementedException("override Random for the nodes that draw something");
        /// <summary>The value of a typed key, or null if it is not set.</summary>
        public virtual KeyValue? ReadKey(string key) => throw new NotImplementedException("override ReadKey for typed keys");
        public virtual void WriteKey(string key, KeyValue? value) => throw new NotImplementedException("override WriteKey for set and clear");
    }

    /// <summary>The names of the nodes that a game implements.</summary>
    public sealed class Game : IDisposable
    {
        internal ulong Id;
        public Game(params string[] names) => With(names, (all, count) => bt_game_new(all, count, Callbacks.Table, out Id));
        public void Dispose() => bt_game_free(Id);
    }

    /// <summary>A tree, which any number of agents can share.</summary>
    public sealed class BtTree : IDisposable
    {
        internal readonly ulong Id;

        /// <summary>Loads the bytes of a file that `btlab compile` has written.</summary>
        public BtTree(Game game, byte[] bytes) => Must(bt_tree_load(game.Id, bytes, (UIntPtr)bytes.Length, out Id));
#if !BT_PLAY_ONLY
        public BtTree(Game game, string path, string library) => Must(bt_tree_read(game.Id, Utf8(path), Utf8(library), out Id));
#endif
        public void Dispose() => bt_tree_free(Id);
    }

    /// <summary>What the callbacks get as `user`: an NPC, and the first exception that it has thrown in this call.</summary>
    sealed class Callee
    {
        internal readonly Npc Npc;
        internal Exception Thrown;
        /// <summary>Its pool's list of those that have thrown, or null.</summary>
        internal List<Callee> Throwers;
        GCHandle self;

        internal Callee(Npc npc, Func<IntPtr, int> register)
        {
            Npc = npc ?? throw new ArgumentNullException(nameof(npc));
            self = GCHandle.Alloc(this);
            try { Must(register(User)); }
            catch { self.Free(); throw; }
        }

        internal IntPtr User => GCHandle.ToIntPtr(self);
        internal bool IsFreed => !self.IsAllocated;
        internal void Free() => self.Free();

        internal ExceptionDispatchInfo TakeThrown()
        {
            var thrown = ExceptionDispatchInfo.Capture(Thrown);
            Thrown = null;
            return thrown;
        }
    }

    /// <summary>The state of one NPC in a tree. Disposing of it aborts the running nodes.</summary>
    public sealed class Agent : IDisposable
    {
        internal delegate int Maker(IntPtr user, out ulong id);

        readonly Callee callee;
        ulong id;

        public Agent(BtTree tree, Npc npc) : this(npc, (IntPtr user, out ulong made) => bt_agent_new(tree.Id, user, out made)) { }

        internal Agent(Npc npc, Maker make) => callee = new Callee(npc, user => make(user, out id));

        /// <summary>Runs the tree at a game time, such as Time.timeAsDouble. It is not the time since the last tick.</summary>
        public Answer Tick(double gameTime)
        {
            Finish(bt_agent_tick(id, Microseconds(gameTime), out var answer));
            return answer;
        }

        public void Interrupt() => Finish(bt_agent_interrupt(id));
        public void Reset() => Finish(bt_agent_reset(id));
        public void Swap(BtTree tree) => Finish(bt_agent_swap(id, tree.Id));

        /// <summary>The state for a saved game. Its timers are in game time, so save that too.</summary>
        public byte[] Save() => Saved((byte[] buffer, UIntPtr capacity, out UIntPtr length) => bt_agent_save(id, buffer, capacity, out length));
        public void Load(byte[] bytes) => Finish(bt_agent_load(id, bytes, (UIntPtr)bytes.Length));

        public void Dispose()
        {
            if (callee.IsFreed) return;
            Must(bt_agent_free(id));
            callee.Free();
            Finish(0);
        }

        void Finish(int code)
        {
            if (callee.Thrown != null && code != (int)Code.Busy)
            {
                bt_agent_interrupt(id);
                callee.TakeThrown().Throw();
            }
            Must(code);
        }
    }

    /// <summary>Many NPCs that run one tree, and are all ticked in one call. An NPC that throws is interrupted, the others go on,
    /// and the call then throws the first exception.</summary>
    public sealed class Pool : IDisposable
    {
        readonly ulong id;
        readonly Dictionary<Npc, Callee> members = new Dictionary<Npc, Callee>();
        readonly List<Callee> throwers = new List<Callee>();
        bool isDisposed;

        public Pool(BtTree tree) => Must(bt_pool_new(tree.Id, out id));

        public void Add(Npc npc)
        {
            if (members.ContainsKey(npc)) throw new ArgumentException("the NPC is in the pool already", nameof(npc));
            members[npc] = new Callee(npc, user => bt_pool_add(id, user)) { Throwers = throwers };
        }

        /// <summary>Runs the tree for each NPC at a game time, such as Time.timeAsDouble.</summary>
        public void Tick(double gameTime) => Finish(bt_pool_tick(id, Microseconds(gameTime), IntPtr.Zero));
        public void Interrupt(Npc npc) => Finish(bt_pool_interrupt(id, members[npc].User));
        public byte[] Save(Npc npc) => Saved((byte[] buffer, UIntPtr capacity, out UIntPtr length) => bt_pool_save(id, members[npc].User, buffer, capacity, out length));
        public void Load(Npc npc, byte[] bytes) => Finish(bt_pool_load(id, members[npc].User, bytes, (UIntPtr)bytes.Length));

        public void Remove(Npc npc)
        {
            Must(bt_pool_remove(id, members[npc].User));
            members[npc].Free();
            members.Remove(npc);
            Finish(0);
        }

        public void Dispose()
        {
            if (isDisposed) return;
            Must(bt_pool_free(id));
            isDisposed = true;
            foreach (var member in members.Values) member.Free();
            members.Clear();
            Finish(0);
        }

        void Finish(int code)
        {
            ExceptionDispatchInfo first = null;
            if (code != (int)Code.Busy)
            {
                foreach (var thrower in throwers)
                {
                    if (!thrower.IsFreed) bt_pool_interrupt(id, thrower.User);
                    var thrown = thrower.TakeThrown();
                    first = first ?? thrown;
                }
                throwers.Clear();
            }
            first?.Throw();
            Must(code);
        }
    }
}
