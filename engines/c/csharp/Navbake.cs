// What the generated binding needs beside it: text, errors and one constant.

using System;
using System.Text;

namespace Navbake
{
    /// <summary>An error of a native call.</summary>
    public sealed class NavbakeException : Exception
    {
        /// <summary>Its code.</summary>
        public NbResult Result { get; }

        internal NavbakeException(NbResult result, string message) : base(message)
        {
            Result = result;
        }
    }

    /// <summary>Turns errors into exceptions.</summary>
    public static unsafe class Results
    {
        /// <summary>Throws if the result is an error. False if the question had no answer.</summary>
        public static bool Check(this NbResult result)
        {
            if (result != NbResult.Ok && result != NbResult.NoAnswer)
            {
                throw new NavbakeException(result, Native.FromUtf8(Native.nb_error_message()));
            }
            return result == NbResult.Ok;
        }
    }

    /// <summary>The functions of navbake.h, which is their manual.</summary>
    public static unsafe partial class Native
    {
        /// <summary>In place of a length, a speed or a cost, where a member allows it: navbake's default.</summary>
        public const float NB_AUTO = -1;

        /// <summary>Text as navbake takes it. Pin it with <c>fixed</c> for the call.</summary>
        public static byte[] ToUtf8(string text)
        {
            if (text.IndexOf('\0') >= 0)
            {
                throw new ArgumentException("navbake would stop reading at the zero in it.", nameof(text));
            }
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        /// <summary>A copy of text that navbake gave.</summary>
        public static string FromUtf8(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return Encoding.UTF8.GetString(text, length);
        }
    }
}
