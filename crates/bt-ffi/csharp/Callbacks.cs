// The callbacks that the C library calls. IL2CPP can only call static methods, and no exception may
// pass through native code.

using System;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using AOT;
#endif

namespace BtLab
{
#if !UNITY_5_3_OR_NEWER
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }
#endif

    static class Callbacks
    {
        // These are in the order of BtCallbacks. The field keeps them from being garbage collected.
        static readonly Delegate[] All =
        {
            new Native.Ask(Check), new Native.Step(Tick), new Native.Enter(Enter), new Native.Exit(Exit),
            new Native.Serve(Serve), new Native.Step(Supervise), new Native.Conclude(Conclude),
            new Native.Choose(Choose), new Native.Score(Score), new Native.Random(Random),
            new Native.ReadKey(ReadKey), new Native.WriteKey(WriteKey),
        };

        internal static IntPtr[] Table
        {
            get
            {
                var table = new IntPtr[1 + All.Length];
                table[0] = (IntPtr)(table.Length * IntPtr.Size);
                Array.ConvertAll(All, callback => Marshal.GetFunctionPointerForDelegate(callback)).CopyTo(table, 1);
                return table;
            }
        }

        static Callee CalleeOf(IntPtr user) => (Callee)GCHandle.FromIntPtr(user).Target;
        static Npc Of(IntPtr user) => CalleeOf(user).Npc;

        /// <summary>Keeps the first exception of a call, and returns an answer for the tree to go on with.</summary>
        static int Keep(IntPtr user, Exception thrown, int answer = 0)
        {
            var callee = CalleeOf(user);
            if (callee.Thrown == null) callee.Throwers?.Add(callee);
            callee.Thrown = callee.Thrown ?? thrown;
            return answer;
        }

        [MonoPInvokeCallback(typeof(Native.Ask))]
        static int Check(IntPtr user, IntPtr node)
        {
            try { return Of(user).Check(new BtNode(node)) ? 1 : 0; }
            catch (Exception thrown) { return Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Step))]
        static int Tick(IntPtr user, IntPtr node, IntPtr memory)
        {
            if (CalleeOf(user).Thrown != null) return (int)Answer.Interrupt;
            try { return (int)Of(user).Tick(new BtNode(node), new Memory(memory)); }
            catch (Exception thrown) { return Keep(user, thrown, (int)Answer.Interrupt); }
        }

        [MonoPInvokeCallback(typeof(Native.Enter))]
        static void Enter(IntPtr user, IntPtr node, IntPtr memory)
        {
            try { Of(user).Enter(new BtNode(node), new Memory(memory)); }
            catch (Exception thrown) { Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Exit))]
        static void Exit(IntPtr user, IntPtr node, IntPtr memory, int reason)
        {
            try { Of(user).Exit(new BtNode(node), new Memory(memory), (Reason)reason); }
            catch (Exception thrown) { Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Serve))]
        static void Serve(IntPtr user, IntPtr node)
        {
            try { Of(user).Serve(new BtNode(node)); }
            catch (Exception thrown) { Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Step))]
        static int Supervise(IntPtr user, IntPtr node, IntPtr memory)
        {
            try { return (int)Of(user).Supervise(new BtNode(node), new Memory(memory)); }
            catch (Exception thrown) { return Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Conclude))]
        static int Conclude(IntPtr user, IntPtr node, IntPtr memory, int child)
        {
            try { return Of(user).Conclude(new BtNode(node), new Memory(memory), child != 0) ? 1 : 0; }
            catch (Exception thrown) { return Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Choose))]
        static int Choose(IntPtr user, IntPtr node, int children)
        {
            try { return Of(user).Choose(new BtNode(node), children); }
            catch (Exception thrown) { return Keep(user, thrown, -1); }
        }

        [MonoPInvokeCallback(typeof(Native.Score))]
        static float Score(IntPtr user, IntPtr node, int child)
        {
            try { return Of(user).Score(new BtNode(node), child); }
            catch (Exception thrown) { return Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.Random))]
        static uint Random(IntPtr user)
        {
            try { return Of(user).Random(); }
            catch (Exception thrown) { return (uint)Keep(user, thrown); }
        }

        [MonoPInvokeCallback(typeof(Native.ReadKey))]
        static int ReadKey(IntPtr user, IntPtr key, ref KeyValue value)
        {
            try
            {
                KeyValue? read = Of(user).ReadKey(Native.Text(key));
                value = read ?? 0;
                return read.HasValue ? 1 : 0;
            }
            catch (Exception thrown) { return Keep(user, thrown); }
        }

        static double Part(IntPtr value, int index) => BitConverter.Int64BitsToDouble(Marshal.ReadInt64(value, 8 * index));

        [MonoPInvokeCallback(typeof(Native.WriteKey))]
        static void WriteKey(IntPtr user, IntPtr key, IntPtr value)
        {
            try { Of(user).WriteKey(Native.Text(key), value == IntPtr.Zero ? (KeyValue?)null : new KeyValue(Part(value, 0), Part(value, 1), Part(value, 2))); }
            catch (Exception thrown) { Keep(user, thrown); }
        }
    }
}
