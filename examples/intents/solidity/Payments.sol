// SPDX-License-Identifier: Apache-2.0
pragma solidity ^0.8.24;

interface IERC20 {
    function transfer(address to, uint256 value) external returns (bool);
    function transferFrom(address from, address to, uint256 value) external returns (bool);
}

/// The address of nobody stands for ether.
library Payments {
    error WrongValue();
    error PaymentFailed();

    function collect(address token, address from, address to, uint256 amount) internal {
        if (msg.value != (token == address(0) ? amount : 0)) revert WrongValue();
        if (token != address(0)) require(IERC20(token).transferFrom(from, to, amount));
        else if (to != address(this)) pay(token, to, amount);
    }

    function pay(address token, address to, uint256 amount) internal {
        bool isPaid;
        if (token == address(0)) (isPaid,) = to.call{value: amount}("");
        else isPaid = IERC20(token).transfer(to, amount);
        if (!isPaid) revert PaymentFailed();
    }
}

library Signatures {
    function signerOf(bytes32 digest, bytes calldata signature) internal pure returns (address signer) {
        require(signature.length == 65, "signature length");
        signer = ecrecover(digest, uint8(signature[64]), bytes32(signature[:32]), bytes32(signature[32:64]));
        require(signer != address(0), "bad signature");
    }
}
